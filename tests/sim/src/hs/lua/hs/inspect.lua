-- `hs.inspect`, without its options, metatables or numbering of shared tables.

---@param a any
---@param b any
---@return boolean
local function byText(a, b)
  return tostring(a) < tostring(b)
end

---@param value any
---@param indent string
---@param open table<table, true> The tables being shown.
---@return string
local function show(value, indent, open)
  if type(value) == "string" then
    return (("%q"):format(value):gsub("\\\n", "\\n"))
  elseif type(value) ~= "table" or open[value] then
    return tostring(value)
  end
  open[value] = true
  local items, keys, inner = {}, {}, indent .. "  "
  for index, item in ipairs(value) do
    items[index] = " " .. show(item, inner, open)
  end
  for key in next, value do
    if not items[key] then
      keys[#keys + 1] = key
    end
  end
  table.sort(keys, byText)
  for _, key in ipairs(keys) do
    local name = type(key) == "string" and key:match("^[%a_][%w_]*$") or "[" .. show(key, inner, open) .. "]"
    items[#items + 1] = "\n" .. inner .. name .. " = " .. show(value[key], inner, open)
  end
  open[value] = nil
  return "{" .. table.concat(items, ",") .. (keys[1] and "\n" .. indent or items[1] and " " or "") .. "}"
end

local inspect = {}

function inspect.inspect(value)
  return show(value, "", {})
end

return setmetatable(inspect, {
  __call = function(_, value)
    return inspect.inspect(value)
  end,
})
