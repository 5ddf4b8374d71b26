---@meta hs.pasteboard

---@class hs.pasteboard.module
---@field getContents fun(): string?
---@field setContents fun(text: string): boolean
---@field changeCount fun(): integer
---@field allContentTypes fun(): string[][]
---@field readDataForUTI fun(kind: string): string?
---@field writeAllData fun(item: table<string, string>): boolean
local pasteboard

return pasteboard
