---@meta shared
-- The constants that the scripts share with the core. `backends/hammerspoon/chunk.rs` makes this module.

---@class Shared
---@field check_length integer How many characters of an attribute a check compares.
---@field text_limit integer Texts other than an element's value are cut to this many characters.
---@field large_table integer A table with more children has its hidden rows put off.
---@field floating_roles table<string, boolean> Nothing around these clips them.
local shared = {}

return shared
