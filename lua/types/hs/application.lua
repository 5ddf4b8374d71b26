---@meta hs.application

---@class hs.application
---@field pid fun(self: self): integer
---@field name fun(self: self): string?
---@field bundleID fun(self: self): string?
---@field path fun(self: self): string?
---@field kind fun(self: self): integer
---@field kill fun(self: self)
---@field setFrontmost fun(self: self, all_windows: boolean): boolean

---@class hs.application.module
---@field runningApplications fun(): hs.application[]
---@field frontmostApplication fun(): hs.application?
local application

return application
