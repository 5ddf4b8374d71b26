---@meta hs.mouse

---@class hs.mouse.module
---@field absolutePosition fun(): { x: number, y: number }
local mouse

return mouse
