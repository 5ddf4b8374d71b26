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
---@field dock_layer integer Windows from this layer up may let clicks through.
---@field key_gap_ms integer
---@field fn_keys table<string, boolean> The named keys that carry the fn flag.
---@field drag_hold_ms integer
---@field drag_rest_ms integer
---@field drag_nudge number The length of a drag's first move.
---@field drag_steps integer
---@field dialog_subroles table<string, boolean> These can be modal.
---@field range_roles table<string, boolean> These have a value description.
---@field state_fields string[] While these stay the same, so do a node's actions.
local shared = {}

return shared
