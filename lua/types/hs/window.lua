---@meta hs.window

---@class hs.window
---@field id fun(self: self): integer

---@class hs.window.row
---@field kCGWindowNumber integer
---@field kCGWindowOwnerPID integer
---@field kCGWindowLayer integer
---@field kCGWindowAlpha number
---@field kCGWindowName string?
---@field kCGWindowBounds { X: number, Y: number, Width: number, Height: number }

---@class hs.window.module
---@field list fun(all: boolean): hs.window.row[]
local window

return window
