-- One element's attributes, fetched one by one or all at once.
--
-- Hammerspoon cannot fetch a chosen few: it is one call for each, or two calls for all of them.

local ax = require("ax")
local call = require("call")
local values = require("values")

---@class Attributes
---@field element Element
---@field all table<string, any>? Once fetched.
---@field gone boolean? Whether the element was found destroyed.
local Attributes = {}
Attributes.__index = Attributes

local SECURE = "AXSecureTextField"

---These list attributes that hold all their text, rows, cells or links.
local LARGE = {
  AXApplication = true,
  AXBrowser = true,
  AXColumn = true,
  AXGrid = true,
  AXList = true,
  AXOutline = true,
  AXTable = true,
  AXTextArea = true,
  AXWebArea = true,
}

---@param element Element
---@return Attributes
function Attributes.of(element)
  return setmetatable({ element = element }, Attributes)
end

---Whether fetching all attributes is cheap for an element of this role.
---@param role string?
---@return boolean
function Attributes.is_small(role)
  return role ~= nil and not LARGE[role]
end

---If it fails, later reads go one by one.
function Attributes:fetch_all()
  if not self.all and call.avoided ~= "batched_read" then
    self.all = call.probe(function()
      return ax.answer(ax.bounded(self.element, 2):allAttributeValues(true))
    end)
  end
  if not self.all and call.avoided == "single_read" then
    call.fail("failed", "the batched read failed")
  end
end

---@param name string
---@return any value
---@return string? problem
function Attributes:get(name)
  local value, problem
  if self.all then
    value = self.all[name]
    if type(value) == "table" and value._code then
      -- The app has answered the call, so even a timeout here is only this attribute's.
      problem = ax.unless_absent(value.error)
      value = nil
    end
  elseif self.gone then
    problem = ax.GONE
  else
    value, problem = ax.read(self.element, name)
  end
  if problem == ax.GONE then
    self.gone = true
  end
  return value, problem
end

---@param name string
---@return string?
function Attributes:label(name)
  return values.label((self:get(name)))
end

---@param name string
---@return boolean?
function Attributes:flag(name)
  return values.flag((self:get(name)))
end

---@return Frame?
function Attributes:frame()
  -- Not every app has `AXFrame`, but it saves a call.
  local rectangle = self:get("AXFrame")
  if rectangle then
    return values.frame(rectangle, rectangle)
  end
  local position = self:get("AXPosition")
  return position and values.frame(position, (self:get("AXSize")))
end

---Whether its value must stay unread. A text field that will not tell counts as secure.
---@param role string?
---@return boolean
function Attributes:is_secure(role)
  if role == SECURE then
    return true
  end
  local subrole, problem = self:get("AXSubrole")
  return subrole == SECURE or (problem ~= nil and (role == nil or role == "AXTextField"))
end

return Attributes
