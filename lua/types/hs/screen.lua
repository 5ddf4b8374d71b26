---@meta hs.screen

---@class hs.screen
---@field fullFrame fun(self: self): { x: number, y: number, w: number, h: number }
---@field frame fun(self: self): { x: number, y: number, w: number, h: number }
---@field currentMode fun(self: self): { scale: number }

---@class hs.screen.module
---@field allScreens fun(): hs.screen[]
local screen

return screen
