-- `hs.inspect`. Its options, and tables that occur twice, are not modelled.

local unmodelled = require("sim.unmodelled")

local RANKS = { number = 1, boolean = 2, string = 3 }

---@param a any
---@param b any
---@return boolean
local function precedes(a, b)
  if type(a) ~= type(b) then
    return (RANKS[type(a)] or 4) < (RANKS[type(b)] or 4)
  end
  return (type(a) == "number" or type(a) == "string") and a < b
end

---@param text string
---@return string
local function quoted(text)
  local escaped = ("%q"):format(text):gsub("\\\n", "\\n"):gsub("\\009", "\\t"):gsub("\\9", "\\t")
  if text:find('"') and not text:find("'") then
    return "'" .. escaped:sub(2, -2):gsub('\\"', '"') .. "'"
  end
  return escaped
end

---@param value any
---@param indent string
---@param met table The tables met so far, and for each other type its values' numbers.
---@return string
local function show(value, indent, met)
  local kind = type(value)
  if kind == "string" then
    return quoted(value)
  elseif RANKS[kind] or value == nil then
    return tostring(value)
  elseif kind ~= "table" then
    met[kind] = (met[kind] or 0) + (met[value] and 0 or 1)
    met[value] = met[value] or met[kind]
    return ("<%s %d>"):format(kind, met[value]) .. (kind == "userdata" and " -- " .. tostring(value) or "")
  elseif met[value] then
    unmodelled.raise("hs.inspect of a table that occurs twice")
  end
  met[value] = true
  local items, keys, inner = {}, {}, indent .. "  "
  for index = 1, #value do
    items[index] = " " .. show(value[index], inner, met)
  end
  for key in pairs(value) do
    keys[#keys + 1] = not items[key] and key or nil
  end
  table.sort(keys, precedes)
  for _, key in ipairs(keys) do
    local name = type(key) == "string" and key:match("^[%a_][%w_]*$") or "[" .. show(key, inner, met) .. "]"
    items[#items + 1] = "\n" .. inner .. name .. " = " .. show(value[key], inner, met)
  end
  return "{" .. table.concat(items, ",") .. (keys[1] and "\n" .. indent or items[1] and " " or "") .. "}"
end

local inspect = {}

function inspect.inspect(value, options)
  if options then
    unmodelled.raise("the options of hs.inspect")
  end
  return show(value, "", {})
end

return setmetatable(inspect, {
  __call = function(_, ...)
    return inspect.inspect(...)
  end,
})
