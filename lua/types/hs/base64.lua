---@meta hs.base64

---@class hs.base64.module
---@field encode fun(data: string): string
---@field decode fun(text: string): string
local base64

return base64
