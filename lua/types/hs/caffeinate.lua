---@meta hs.caffeinate

---@class hs.caffeinate.module
---@field sessionProperties fun(): table<string, any>?
local caffeinate

return caffeinate
