---@meta hs.keycodes

---@class hs.keycodes.module
---@field _cachemap fun(): table<string, integer?>
---@field currentMethod fun(): string?
---@field currentSourceID (fun(): string)|(fun(id: string): boolean)
local keycodes

return keycodes
