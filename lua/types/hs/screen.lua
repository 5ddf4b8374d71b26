---@meta hs.screen

---@class hs.screen
---@field fullFrame fun(self: self): { x: number, y: number, w: number, h: number }

---@class hs.screen.module
---@field allScreens fun(): hs.screen[]
local screen

return screen
