-- `hs.axuielement`. Each method makes as many AX calls as the real one.

local ax = require("sim.ax")
local console = require("sim.console")
local fnutils = require("hs.fnutils")
local native = require("sim.native")
local objects = require("sim.objects")
local skin = require("sim.skin")

if not hs.accessibilityState(true) then
  console.error("hs.axuielement - module requires accessibility to be enabled")
end

local application, window = require("hs.application"), require("hs.window")

local Element, call, repair = ax.class, ax.call, skin.repair
local method = skin.methods(Element)

local axuielement = { observer = require("hs.axuielement.observer") }

---@param code integer
---@param name string? The attribute or action, which the app logs.
---@return nil, string
local function failure(code, name)
  console.format(name or "")
  return nil, ax.messages[code]
end

--- Adds a method that is one call, with a name for its argument or none.
---@param methodName string
---@param signature string
---@param axCall sim.AxCall
---@param mayBeEmpty boolean? Whether "no value" is a bare nil.
local function query(methodName, signature, axCall, mayBeEmpty)
  method(methodName, signature, function(ref, _, name)
    local value, tag = call(axCall, ref, name and repair(name))
    if value ~= nil then
      return ax.toLua(value, tag)
    elseif mayBeEmpty and tag == ax.NO_VALUE then
      return nil
    end
    return failure(tag, name)
  end)
end

query("attributeValue", "string", native.attribute, true)
query("actionDescription", "string", native.actionDescription, true)
query("attributeNames", "", native.attributeNames)
query("actionNames", "", native.actionNames)
query("attributeValueCount", "string", native.valueCount)
query("isAttributeSettable", "string", native.isSettable)

method("parameterizedAttributeNames", "", function(ref)
  -- The desktop's elements have none, but the call can still fail.
  local names, code = call(native.attributeNames, ref)
  if not names then
    return failure(code)
  end
  return {}
end)

method("allAttributeValues", "boolean?", function(ref, _, withErrors)
  local names, code = call(native.attributeNames, ref)
  local outcomes
  if names then
    outcomes, code = call(native.attributes, ref, names)
  end
  if not outcomes then
    return failure(code)
  end
  local values = {}
  for index, name in ipairs(names) do
    local value, tag = outcomes[index][1], outcomes[index][2]
    if value ~= nil then
      values[name] = ax.toLua(value, tag)
    elseif withErrors then
      values[name] = { _code = tag, error = ax.messages[tag] }
    end
  end
  return values
end)

method("setAttributeValue", "string any", function(ref, element, name, value)
  local done, code = ax.write(ref, repair(name), value)
  if not done then
    return failure(code --[[@as integer]], name)
  end
  return element
end)

method("performAction", "string", function(ref, element, name)
  local done, code = call(native.perform, ref, repair(name))
  if not done and code ~= ax.CANNOT_COMPLETE then
    return failure(code, name)
  end
  return done and element or false
end)

---@param ref sim.Ref
---@return boolean
local function isRoot(ref)
  local role = ax.read(ref, "AXRole")
  return role == "AXApplication" or role == "AXSystemWide"
end

method("elementAtPosition", "number|table number?", function(ref, _, x, y)
  if not isRoot(ref) then
    error("must be application or systemWide element", 0)
  elseif type(x) ~= "table" and not y then
    error("point table or x and y as numbers expected", 0)
  end
  local point = skin.floats(y and { x = x, y = y } or x, "x", "y")
  local id, tag = call(native.elementAt, ref, point.x, point.y)
  if not id then
    return failure(tag)
  end
  return ax.toLua(id, tag)
end)

method("isValid", "", function(ref)
  local role, code = call(native.attribute, ref, "AXRole")
  if role == nil and code ~= ax.INVALID then
    return failure(code)
  end
  return role ~= nil
end)

method("pid", "", function(ref)
  local pid = native.pidOf(ref.id)
  if not pid then
    return failure(ax.INVALID)
  end
  return pid
end)

method("copy", "", function(ref)
  return skin.new(Element, ref)
end)

method("setTimeout", "number", function(ref, element, seconds)
  ax.setTimeout(ref, seconds)
  return element
end)

method("asHSWindow", "", function(ref)
  return ax.read(ref, "AXRole") == "AXWindow" and objects.window(ref) or nil
end)

method("asHSApplication", "", function(ref)
  return ax.read(ref, "AXRole") == "AXApplication" and objects.applicationForPid(native.pidOf(ref.id) or 0) or nil
end)

function Element:__tostring()
  local role, code = call(native.attribute, skin.state(self), "AXRole")
  return skin.describe(self, role or code == ax.INVALID and "*element invalid*" or "*accessibility error*")
end

function Element.__eq(a, b)
  local left, right = skin.stateIf(a, Element.__name), skin.stateIf(b, Element.__name)
  if not (left and right) then
    error("bad argument to 'eq' (hs.axuielement expected)", 2)
  end
  return left.id == right.id
end

---@param names string[]?
---@param wanted any
---@return boolean
local function lists(names, wanted)
  return fnutils.contains(names or {}, wanted)
end

function Element:__index(key)
  local member = Element[key]
  if member ~= nil then
    return member
  elseif type(key) == "number" then
    return (self:attributeValue("AXChildren") or {})[key]
  elseif type(key) ~= "string" then
    return nil
  end
  local action = key:match("^do(%u[%w_]*)$")
  if action then
    return lists(self:actionNames(), action) and function(element, ...)
      return Element.performAction(element, action, ...)
    end or nil
  elseif lists(self:attributeNames(), key) then
    return self:attributeValue(key)
  end
end

function Element:__newindex(key, value)
  if not lists(self:attributeNames(), key) then
    error("attempt to index a hs.axuielement value", 2)
  end
  self:setAttributeValue(key, value)
end

function Element:__len()
  return #(self:attributeValue("AXChildren") or {})
end

function Element:__pairs()
  local names, index = self:attributeNames(), 0
  skin.expect(names, "table", 1)
  return function()
    index = index + 1
    if names[index] then
      return names[index], (self:attributeValue(names[index]))
    end
  end
end

function Element:path()
  local path = { self }
  while path[1]:attributeValue("AXParent") do
    table.insert(path, 1, path[1].AXParent)
  end
  return path
end

function Element:childrenWithRole(role)
  local found = {}
  if self.AXChildren then
    for _, child in ipairs(self) do
      found[#found + 1] = child.AXRole == role and child or nil
    end
  end
  return found
end

axuielement.systemWideElement = skin.strict("", function()
  return skin.new(Element, { id = native.systemWideElement })
end)

axuielement.applicationElementForPID = skin.strict("number", function(pid)
  local ref = { id = native.applicationElement(skin.expect(pid, "integer", 1)) }
  return isRoot(ref) and skin.new(Element, ref) or nil
end)

function axuielement.systemElementAtPosition(...)
  return axuielement.systemWideElement():elementAtPosition(...)
end

--- A constructor that shares the reference of an object, which it looks up loosely if given a hint.
---@param class string
---@param module table
---@return function
local function elementOf(class, module)
  local construct = skin.strict(class .. " ...", function(object)
    return skin.new(Element, skin.state(object).ref)
  end)
  return function(object)
    if type(object) == "string" or type(object) == "number" then
      object = module.find(object)
    end
    return construct(object)
  end
end

axuielement.applicationElement = elementOf("hs.application", application)
axuielement.windowElement = elementOf("hs.window", window)

require("sim.search").addTo(Element)

return axuielement
