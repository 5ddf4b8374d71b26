---@meta shared
-- The constants that the scripts share with the core. `backends/hammerspoon/chunk.rs` makes this module.

---@class Shared
---@field check_length integer How many characters of an attribute a check compares.
---@field text_limit integer Texts other than an element's value are cut to this many characters.
---@field large_table integer A table with more children has its hidden rows put off.
---@field floating_roles table<string, boolean> Nothing around these clips them.
---@field tail_length integer How many characters of a value that was cut are given from its end.
---@field last_children integer How many of a large family are read first.
---@field most_waiting integer While more elements wait their turn, a walk goes depth first.
---@field most_sheets integer Ends the climb from a focused sheet to its window.
---@field dialog_subroles table<string, boolean> These can be modal.
---@field range_roles table<string, boolean> These have a value description.
local shared = {}

return shared
