-- `hs.geometry`: points, sizes and rects whose fields are not where `pairs` or an encoder looks for them.

local unmodelled = require("sim.unmodelled")

local FIELDS = { "x", "y", "w", "h" }

local geometry = {}
local Geometry = {}
local methods = unmodelled.fill({}, "hs.geometry:")

---@param x number?
---@param y number?
---@param w number?
---@param h number?
---@return any
local function make(x, y, w, h)
  return setmetatable({ _x = x and x + 0.0, _y = y and y + 0.0, _w = w and w + 0.0, _h = h and h + 0.0 }, Geometry)
end

function geometry.new(x, y, w, h)
  if type(x) == "string" then
    unmodelled.raise("hs.geometry from a string")
  elseif type(x) == "table" and type(y) == "table" then
    return make(x.x, x.y, y.w, y.h)
  elseif type(x) == "table" then
    return make(x.x or x[1], x.y or x[2], x.w or x[3], x.h or x[4])
  elseif not (x and y or w and h) then
    error("cannot create geometry object, wrong arguments", 2)
  end
  return make(x, y, w, h)
end

geometry.rect = geometry.new

function geometry.point(x, y)
  local source = geometry.new(x, y)
  return make(source.x, source.y)
end

function geometry.size(w, h)
  local source = type(w) == "table" and w or { w, h }
  return make(nil, nil, source.w or source[1], source.h or source[2])
end

---@type table<string, fun(self: table): any>
local getters = {
  x2 = function(self)
    return self.x + self.w
  end,
  y2 = function(self)
    return self.y + self.h
  end,
  area = function(self)
    return self.w * self.h
  end,
  center = function(self)
    return make(self.x + self.w / 2, self.y + self.h / 2)
  end,
  xy = geometry.point,
  topleft = geometry.point,
  wh = geometry.size,
  size = geometry.size,
  table = function(self)
    return { x = self.x, y = self.y, w = self.w, h = self.h }
  end,
  __luaSkinType = function(self)
    return self.x and self.w and "NSRect" or self.x and "NSPoint" or "NSSize"
  end,
}

for _, field in ipairs(FIELDS) do
  getters[field] = function(self)
    return rawget(self, "_" .. field)
  end
end

function Geometry:__index(key)
  if getters[key] then
    return getters[key](self)
  end
  return methods[key]
end

function Geometry:__newindex(key, value)
  if not key:find("^[xywh]$") then
    unmodelled.raise("setting hs.geometry." .. key)
  end
  rawset(self, "_" .. key, value + 0.0)
end

function Geometry.__eq(a, b)
  return a.x == b.x and a.y == b.y and a.w == b.w and a.h == b.h
end

function Geometry:__tostring()
  local numbers = {}
  for _, field in ipairs(FIELDS) do
    numbers[#numbers + 1] = self[field]
  end
  return ("hs.geometry.%s(%s)"):format(self.__luaSkinType:sub(3):lower(), table.concat(numbers, ","))
end

function methods:floor()
  for _, field in ipairs(FIELDS) do
    if self[field] then
      self[field] = math.floor(self[field])
    end
  end
  return self
end

function methods:unpack()
  return self.x, self.y, self.w, self.h
end

function methods:intersect(other)
  other = geometry.new(other)
  local x, y = math.max(self.x, other.x), math.max(self.y, other.y)
  return make(x, y, math.max(0, math.min(self.x2, other.x2) - x), math.max(0, math.min(self.y2, other.y2) - y))
end

function methods:inside(other)
  other = geometry.new(other)
  local right, bottom = self.x + (self.w or 0), self.y + (self.h or 0)
  return self.x >= other.x and self.y >= other.y and right <= other.x2 and bottom <= other.y2
end

return setmetatable(geometry, {
  __call = function(_, ...)
    return geometry.new(...)
  end,
})
