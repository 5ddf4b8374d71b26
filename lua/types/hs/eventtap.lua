---@meta hs.eventtap

---@class hs.eventtap.event
---@field post fun(self: self): hs.eventtap.event
---@field setProperty fun(self: self, property: integer, value: integer): hs.eventtap.event
---@field setUnicodeString fun(self: self, text: string): hs.eventtap.event
---@field setFlags fun(self: self, flags: table<string, boolean?>): hs.eventtap.event
---@field location fun(self: self, point: Point): hs.eventtap.event
---@field getCharacters fun(self: self): string?

---@class hs.eventtap.event.module
---@field types table<string, integer>
---@field properties table<string, integer>
---@field newKeyEvent fun(modifiers: string[], code: integer, down: boolean): hs.eventtap.event
---@field newMouseEvent fun(kind: integer, at: { x: number, y: number }, modifiers: string[]): hs.eventtap.event
---@field newScrollEvent fun(offsets: integer[], modifiers: string[], unit: "pixel"|"line"): hs.eventtap.event

---@class hs.eventtap.module
---@field event hs.eventtap.event.module
---@field isSecureInputEnabled fun(): boolean
---@field checkKeyboardModifiers fun(): table<string, boolean>
---@field checkMouseButtons fun(): table<string, boolean>
local eventtap

return eventtap
