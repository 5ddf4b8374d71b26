---@meta
-- The parts of Hammerspoon 1.1.0 that the modules use. Its extensions are in `hs/`.

---@class hs
---@field accessibilityState fun(): boolean
---@field screenRecordingState fun(): boolean
---@field getObjectMetatable fun(class: string): table?
---@field processInfo { version: string }
hs = {}
