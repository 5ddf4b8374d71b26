---@meta hs.timer

---@class hs.timer.module
---@field absoluteTime fun(): integer
---@field secondsSinceEpoch fun(): number
---@field usleep fun(microseconds: integer)
local timer

return timer
