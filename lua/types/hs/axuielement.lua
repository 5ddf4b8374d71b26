---@meta hs.axuielement

---A failed call gives nil and an error string.
---@class Element
---@field attributeValue fun(self: Element, name: string): any, string?
---@field allAttributeValues fun(self: Element, with_errors: boolean): table<string, any>?, string?
---@field actionNames fun(self: Element): string[]?, string?
---@field isAttributeSettable fun(self: Element, name: string): boolean?, string?
---@field setAttributeValue fun(self: Element, name: string, value: any): Element?, string?
---@field performAction fun(self: Element, name: string): Element|false|nil, string?
---@field elementAtPosition fun(self: Element, x: number, y: number): Element?, string?
---@field setTimeout fun(self: Element, seconds: number): Element?, string?
---@field pid fun(self: Element): integer?, string?
---@field asHSWindow fun(self: Element): hs.window?

---@class hs.axuielement.observer
---@field addWatcher fun(self: self, element: Element, name: string): self
---@field callback fun(self: self, callback: fun(observer: self, element: Element, name: string)?): self?
---@field start fun(self: self): hs.axuielement.observer
---@field stop fun(self: self): hs.axuielement.observer

---@class hs.axuielement.module
---@field applicationElement fun(app: hs.application): Element
---@field systemWideElement fun(): Element
---@field observer { new: fun(pid: integer): hs.axuielement.observer }
local axuielement

return axuielement
