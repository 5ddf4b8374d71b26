-- Attribute values as Hammerspoon gives them. Any attribute can hold any type.

local shared = require("shared")
local text = require("text")

local values = {}

---@param value any
---@param class string
---@return boolean
local function is_a(value, class)
  return type(value) == "userdata" and getmetatable(value) == hs.getObjectMetatable(class)
end

---@param value any
---@return boolean
function values.is_element(value)
  return is_a(value, "hs.axuielement")
end

---@param value any One element or a list.
---@return Element[]
function values.elements(value)
  if type(value) ~= "table" then
    return values.is_element(value) and { value } or {}
  end
  local elements, class = {}, value[1] and hs.getObjectMetatable("hs.axuielement")
  for index = 1, #value do
    if getmetatable(value[index]) == class then
      elements[#elements + 1] = value[index]
    end
  end
  return elements
end

---The bytes of a string, a URL or styled text.
---@param value any
---@return string?
function values.string(value)
  if type(value) == "table" then
    value = value.__luaSkinType == "NSURL" and value.url
  elseif is_a(value, "hs.styledtext") then
    value = value:getString()
  end
  -- Hammerspoon puts these words in place of what it cannot convert.
  if type(value) ~= "string" or value:find("^unrecognized type: %d+$") or value:find("^unrecognized value type %(") then
    return nil
  end
  return value
end

---The start of a string, a URL or styled text.
---@param value any
---@param limit integer
---@return string? start
---@return boolean? cut
function values.text(value, limit)
  local whole = values.string(value)
  if whole then
    return text.cut(whole, limit)
  end
end

---@param value any
---@return string? label Nil if it is empty or no text.
function values.label(value)
  local label = value and values.text(value, shared.text_limit)
  return label ~= "" and label or nil
end

---@param value any
---@return boolean
local function is_finite(value)
  return type(value) == "number" and value - value == 0
end

---@param value any
---@param limit integer
---@return string|number|boolean|nil scalar
---@return boolean? cut
function values.scalar(value, limit)
  if type(value) == "boolean" or is_finite(value) then
    return value
  end
  return values.text(value, limit)
end

---@param value any
---@return integer? count Nil unless it is a whole number that the contract can hold.
function values.count(value)
  return type(value) == "number" and value >= 0 and value < 1 << 32 and math.tointeger(value) or nil
end

---@param value any
---@return boolean? on Nil only if there is no value.
function values.flag(value)
  if value == nil then
    return nil
  end
  return value == true or (type(value) == "number" and value ~= 0)
end

---@param position any
---@param size any
---@return Frame?
function values.frame(position, size)
  if type(position) ~= "table" or type(size) ~= "table" then
    return nil
  end
  if is_finite(position.x) and is_finite(position.y) and is_finite(size.w) and is_finite(size.h) then
    return { x = position.x, y = position.y, width = size.w, height = size.h }
  end
end

return values
