-- AX calls on element references, and the conversion of their values, for every module that makes them.

local native = require("sim.native")
local skin = require("sim.skin")
local unmodelled = require("sim.unmodelled")

local new = skin.new

--- One `AXUIElementRef`. Two for the same element have separate timeouts.
---@class sim.Ref
---@field id integer
---@field timeout integer? In ms.

local ax = { INVALID = -25202, CANNOT_COMPLETE = -25204, NO_VALUE = -25212 }

ax.class = skin.class("hs.axuielement")
local Element = ax.class

---@type integer? The app-wide messaging timeout, in ms.
local defaultTimeout = nil

ax.messages = {
  [-25200] = "A system error occurred",
  [-25201] = "Illegal argument",
  [-25202] = "AXUIElementRef is invalid",
  [-25203] = "Not a valid observer",
  [-25204] = "Messaging failed",
  [-25205] = "Attribute is not supported by target",
  [-25206] = "Action is not supported by target",
  [-25207] = "Notification is not supported by target",
  [-25208] = "Function or method not implemented",
  [-25209] = "Notification has already been registered",
  [-25210] = "Notification is not registered yet",
  [-25211] = "The accessibility API is disabled",
  [-25212] = "Requested value does not exist",
  [-25213] = "Parameterized attribute is not supported",
  [-25214] = "Not enough precision",
}

---@param ref sim.Ref
---@param seconds number 0 resets it.
function ax.setTimeout(ref, seconds)
  local timeout = seconds > 0 and math.ceil(math.min(seconds, 1e9) * 1000) or nil
  if ref.id == native.systemWideElement then
    defaultTimeout = timeout
  else
    ref.timeout = timeout
  end
end

--- Makes one call. Returns a value and its tag, or nil and an error code.
---@param call sim.AxCall
---@param ref sim.Ref
---@param ... any
---@return any, any
function ax.call(call, ref, ...)
  return call(ref.id, ref.timeout or defaultTimeout, ...)
end

--- An attribute for use by native code, where an element is its id. Nil on any failure.
---@param ref sim.Ref
---@param name string
---@return any
function ax.read(ref, name)
  return (ax.call(native.attribute, ref, name))
end

--- A fresh reference to the element that an attribute holds.
---@param ref sim.Ref
---@param name string
---@return sim.Ref?
function ax.follow(ref, name)
  local id, tag = ax.call(native.attribute, ref, name)
  return tag == "element" and { id = id } or nil
end

---@param ref sim.Ref
---@param name string
---@param value any
---@return true?, integer?
function ax.write(ref, name, value)
  return ax.call(native.setAttribute, ref, name, ax.fromLua(value))
end

--- The Lua value for what a call returned.
---@param value any
---@param tag string?
---@return any
function ax.toLua(value, tag)
  if tag == "elements" then
    for index = 1, #value do
      value[index] = new(Element, { id = value[index] })
    end
  elseif tag == "element" then
    return new(Element, { id = value })
  elseif tag == "list" then
    local items = {}
    for _, item in ipairs(value) do
      items[#items + 1] = ax.toLua(item[1], item[2])
    end
    return items
  elseif tag == "styled" then
    return require("hs.styledtext").new(value)
  elseif tag == "url" then
    local path = value:match("^file://[^/]*(/.*)$")
    path = path and path:gsub("(.)/$", "%1"):gsub("%%(%x%x)", function(hex)
      return string.char(tonumber(hex, 16))
    end)
    return { url = value, filePath = path, __luaSkinType = "NSURL" }
  end
  return value
end

---@param value table
---@param seen table<table, true>
---@return table?
local function fromTable(value, seen)
  local function number(field, kind)
    return skin.expect(value[field], kind or "number", 3)
  end
  local isPoint, isSize = value.x ~= nil and value.y ~= nil, value.w ~= nil and value.h ~= nil
  if isPoint and isSize then
    return { "rect", number("x"), number("y"), number("w"), number("h") }
  elseif isPoint then
    return { "point", number("x"), number("y") }
  elseif isSize then
    return { "size", number("w"), number("h") }
  elseif value.location ~= nil and value.length ~= nil then
    return { "range", number("location", "integer"), number("length", "integer") }
  elseif value.starts ~= nil and value.ends ~= nil then
    local before = number("starts", "integer") - 1
    return { "range", before, number("ends", "integer") - before }
  elseif value.__luaSkinType == "NSURL" then
    return { "url", skin.repair(value.url or "") }
  elseif value._date ~= nil or value._code ~= nil or value.__luaSkinType or not skin.arrayLength(value) then
    unmodelled.raise("a dictionary, date, colour or error as an attribute's value")
  end
  seen[value] = true
  local items = {}
  for index = 1, #value do
    items[index] = ax.fromLua(value[index], seen) or { "null" }
  end
  return { "list", items }
end

--- A Lua value as `native.setAttribute` takes it: a tag and its parts, or nil for null.
---@param value any
---@param seen table<table, true>?
---@return table?
function ax.fromLua(value, seen)
  local kind = math.type(value) or type(value)
  if kind == "string" then
    return { kind, skin.repair(value) }
  elseif kind == "boolean" or kind == "integer" or kind == "float" then
    return { kind, value }
  elseif kind == "table" and not (seen and seen[value]) then
    return fromTable(value, seen or {})
  end
  local ref, styled = skin.stateIf(value, "hs.axuielement"), skin.stateIf(value, "hs.styledtext")
  return ref and { "element", ref.id } or styled and { "styled", styled } or nil
end

return ax
