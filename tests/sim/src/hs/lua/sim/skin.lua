-- What LuaSkin does for every native module: userdata classes, strict argument checks and string repair.

local native = require("sim.native")
local unmodelled = require("sim.unmodelled")

local type, select, error = type, select, error

local skin = {}

local getuservalue, getmetatable = debug.getuservalue, debug.getmetatable

---@type table<string, table> The classes by name.
skin.classes = {}
--- Makes a userdata of a class, with a state that only the simulator reads.
skin.new = native.newUserdata
---@type fun(object: userdata): any
skin.state = getuservalue

--- Declares a kind of userdata. The table is its metatable, and holds its methods too.
---@param name string
---@return table
function skin.class(name)
  local class = unmodelled.fill({ __name = name, __type = name }, name .. ":")
  class.__index = class
  skin.classes[name] = class
  return class
end

--- The state of a value, if it is of the named class.
---@param value any
---@param name string
---@return any
function skin.stateIf(value, name)
  return type(value) == "userdata" and (getmetatable(value) or {}).__name == name and getuservalue(value) or nil
end

--- Makes two objects of a class equal if their states have the same key.
---@param class table
---@param key fun(state: any): any
function skin.compareBy(class, key)
  function class.__eq(a, b)
    local left, right = skin.stateIf(a, class.__name), skin.stateIf(b, class.__name)
    return left and right and key(left) == key(right)
  end
end

---@param object userdata
---@param label string
---@return string
function skin.describe(object, label)
  return ("%s: %s (%p)"):format(getmetatable(object).__name, label, object)
end

--- As `luaL_checktype`, which the older modules use in place of LuaSkin's check.
---@param value any
---@param wanted string A Lua type, or `integer`.
---@param index integer
---@return any
function skin.expect(value, wanted, index)
  local found = value
  if wanted == "integer" or wanted == "number" then
    found = tonumber(value)
    if found and wanted == "integer" then
      return math.tointeger(found)
        or error(("bad argument #%d (number has no integer representation)"):format(index), 3)
    end
    wanted = "number"
  end
  if type(found) ~= wanted then
    error(("bad argument #%d (%s expected, got %s)"):format(index, wanted, type(value)), 3)
  end
  return found
end

--- A read-only table that also maps each value back to its name if `reversible`.
---@param values table
---@param reversible boolean?
---@return table
function skin.constants(values, reversible)
  local all = {}
  for name, value in pairs(values) do
    all[name] = value
    if reversible then
      all[value] = name
    end
  end
  return setmetatable({}, {
    __index = all,
    __newindex = function()
      error("attempt to modify a table of constants", 2)
    end,
    __pairs = function()
      return next, all, nil
    end,
  })
end

---@class sim.Parameter
---@field types table<string, boolean>
---@field expected string
---@field optional boolean
---@field class string?

---@param word string Such as `string`, `integer?`, `function|nil?`, `any` or `hs.window`.
---@return sim.Parameter
local function parameter(word)
  local types, names, class = {}, {}, nil
  for name in word:gmatch("[^|?]+") do
    if name:find("^hs%.") then
      class, name = name, "userdata"
    elseif name == "integer" then
      types.number, names[#names + 1] = true, "number"
    end
    types[name], names[#names + 1] = true, name == "any" and "anything" or name
  end
  return { types = types, expected = table.concat(names, " or "), optional = word:sub(-1) == "?", class = class }
end

---@param wanted sim.Parameter
---@param index integer
---@param value any
---@param given boolean
---@return string?
local function complaint(wanted, index, value, given)
  local types, actual = wanted.types, type(value)
  if types.any and given then
    return nil
  elseif actual == "table" and types["function"] and (getmetatable(value) or {}).__call then
    return nil
  elseif not types[actual] then
    local shown = given and actual or "no value"
    return ("ERROR: incorrect type '%s' for argument %d (expected %s)"):format(shown, index, wanted.expected)
  elseif actual == "number" and types.integer and not math.tointeger(value) then
    return ("ERROR: number must be an integer for argument %d"):format(index)
  elseif actual == "userdata" and (getmetatable(value) or {}).__name ~= wanted.class then
    return ("ERROR: incorrect userdata type for argument %d (expected %s)"):format(index, wanted.class)
  end
end

--- Wraps a function in LuaSkin's argument check.
---@param signature string The parameters, separated by spaces. A final `...` allows surplus arguments.
---@param body function
---@return function
function skin.strict(signature, body)
  local parameters, variadic = {}, signature:sub(-3) == "..."
  for word in signature:gsub("%.%.%.$", ""):gmatch("%S+") do
    parameters[#parameters + 1] = parameter(word)
  end
  return function(...)
    local count, expected = select("#", ...), 0
    for index = 1, #parameters do
      local wanted = parameters[index]
      if index <= count or not wanted.optional then
        local message = complaint(wanted, index, (select(index, ...)), index <= count)
        if message then
          error(message, 2)
        end
        expected = index
      end
    end
    if count ~= expected and not variadic then
      error(("ERROR: incorrect number of arguments. Expected %d, got %d"):format(expected, count), 2)
    end
    return body(...)
  end
end

--- Gives a function that adds strict methods to a class. A method's body gets the object's state first.
---@param class table
---@return fun(name: string, signature: string, body: function)
function skin.methods(class)
  return function(name, signature, body)
    local checked = skin.strict(class.__name .. " " .. signature, function(object, ...)
      return body((getuservalue(object)), object, ...)
    end)
    -- A walk makes a million calls with one plain argument, so a correct one skips the general check.
    class[name] = function(...)
      local object, argument = ...
      if type(argument) == signature and select("#", ...) == 2 and getmetatable(object) == class then
        return body((getuservalue(object)), object, argument)
      end
      return checked(...)
    end
  end
end

--- A string as it reaches Objective-C.
---@param text string
---@return string
function skin.repair(text)
  local parts, from = {}, 1
  while true do
    local valid, bad = utf8.len(text, from)
    if valid then
      break
    end
    parts[#parts + 1] = text:sub(from, bad - 1) .. "\u{FFFD}"
    from = bad + 1
  end
  if from > 1 then
    text = table.concat(parts) .. text:sub(from)
  end
  return text:find("\0", 1, true) and text:gsub("\0", "\u{2205}") or text
end

--- As `tableToPointAtIndex` and its siblings: a field that is no number is 0.
---@param value table
---@param ... string The fields.
---@return table<string, number>
function skin.floats(value, ...)
  local result = {}
  for _, field in ipairs({ ... }) do
    result[field] = (type(value[field]) == "number" and value[field] or 0) + 0.0
  end
  return result
end

--- The length of a table that LuaSkin takes for an array, or nil for a dictionary.
---@param value table
---@return integer?
function skin.arrayLength(value)
  local count, largest = 0, 0
  for key in next, value do
    count = count + 1
    if math.type(key) == "integer" and key > largest then
      largest = key
    end
  end
  return count == largest and count or nil
end

--- As `lua_tointeger`: whatever is not a whole number is 0.
---@param value any
---@return integer
function skin.wholeOrZero(value)
  return math.tointeger(tonumber(value) or 0) or 0
end

return skin
