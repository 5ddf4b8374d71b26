-- `hs.json`. What Foundation cannot serialise is logged and gives nil.

local console = require("sim.console")
local native = require("sim.native")
local skin = require("sim.skin")

local ESCAPES = { ['"'] = '\\"', ["\\"] = "\\\\", ["/"] = "\\/", ["\n"] = "\\n", ["\r"] = "\\r", ["\t"] = "\\t" }

---@class sim.Encoding
---@field awkward boolean
---@field open table<table, true> The tables being written.

---@param character string
---@return string
local function escape(character)
  return ESCAPES[character] or ("\\u%04x"):format(character:byte())
end

---@param number number
---@param awkward boolean
---@return string
local function float(number, awkward)
  assert(number == number and math.abs(number) ~= math.huge)
  if not awkward and tonumber(tostring(number)) == number then
    return tostring(number)
  end
  return ("%.17g"):format(number)
end

---@param a string
---@param b string
---@return boolean
local function backwards(a, b)
  return a > b
end

--- Raises on what cannot be serialised.
---@param value any
---@param encoding sim.Encoding
---@param indent string? A line break and the indentation, when printing prettily.
---@return string
local function write(value, encoding, indent)
  local kind = math.type(value) or type(value)
  if kind == "string" then
    return '"' .. skin.repair(value):gsub(encoding.awkward and '[\0-\31"\\/]' or '[\0-\31"\\]', escape) .. '"'
  elseif kind == "float" then
    return float(value, encoding.awkward)
  elseif kind == "nil" then
    return "null"
  elseif kind == "integer" or kind == "boolean" then
    return tostring(value)
  end
  assert(kind == "table" and not encoding.open[value] and not value.__luaSkinType)
  encoding.open[value] = true
  local parts, length, inner = {}, skin.arrayLength(value), indent and indent .. "  "
  if length then
    for index = 1, length do
      parts[index] = write(rawget(value, index), encoding, inner)
    end
  else
    for key in next, value do
      parts[#parts + 1] = assert(type(key) == "string") and key
    end
    table.sort(parts, encoding.awkward and backwards or nil)
    for index, key in ipairs(parts) do
      parts[index] = write(key, encoding) .. (indent and " : " or ":") .. write(value[key], encoding, inner)
    end
  end
  encoding.open[value] = nil
  local body = (inner or "") .. table.concat(parts, "," .. (inner or "")) .. (indent or "")
  return length and "[" .. body .. "]" or "{" .. body .. "}"
end

local json = {}

json.encode = skin.strict("table boolean?", function(value, pretty)
  local ok, text = pcall(write, value, { awkward = native.options().awkward_json, open = {} }, pretty and "\n" or nil)
  if not ok then
    console.error("Object cannot be serialised as JSON")
    return nil
  end
  return text
end)

json.decode = skin.strict("string", function(text)
  local value, problem = native.decodeJson(text)
  if problem then
    console.error("Error deserialising JSON: " .. problem)
  end
  return value
end)

return json
