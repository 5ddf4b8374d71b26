-- The searching methods of `hs.axuielement`: costly, and answered only after the chunk has returned.

local runLoop = require("sim.run_loop")
local skin = require("sim.skin")
local unmodelled = require("sim.unmodelled")

local search = {}

local UPWARD = { AXParent = true, AXTopLevelUIElement = true }

---@param value any
---@return any[]
local function listOf(value)
  return type(value) == "table" and value or { value }
end

---@param element any
---@param criteria string|table A role, roles, a criterion, or criteria that must all hold.
---@return boolean
local function matches(element, criteria)
  if type(listOf(criteria)[1]) == "string" then
    criteria = { attribute = "AXRole", value = criteria }
  end
  local values = element:allAttributeValues(true) or {}
  element:parameterizedAttributeNames()
  element:actionNames()
  for _, criterion in ipairs(criteria[1] and criteria or { criteria }) do
    for key, value in pairs(criterion) do
      if not (key == "attribute" and type(value) == "string" or key == "value" or key == "pattern") then
        unmodelled.raise("the search criterion " .. tostring(key))
      end
    end
    local actual = values[criterion.attribute]
    local holds = actual ~= nil and criterion.value == nil
    for _, wanted in ipairs(listOf(criterion.value)) do
      local byPattern = criterion.pattern and type(actual) == "string" and type(wanted) == "string"
      holds = holds or byPattern and actual:find(wanted) ~= nil or not byPattern and actual == wanted
    end
    if not holds then
      return false
    end
  end
  return true
end

--- Breadth first, through every attribute that holds elements.
---@param root any
---@param accepts function?
---@param options table
---@return any[]
local function walk(root, accepts, options)
  local queue, found, seen = { { root, 0 } }, {}, { [skin.state(root).id] = true }
  for _, entry in ipairs(queue) do
    local element, depth = entry[1], entry[2]
    found[#found + 1] = (not accepts or accepts(element)) and element or nil
    if #found == options.count then
      break
    end
    local values = depth < (options.depth or math.huge) and element:allAttributeValues() or {}
    for name, value in pairs(values) do
      for _, item in ipairs((options.includeParents or not UPWARD[name]) and listOf(value) or {}) do
        local ref = skin.stateIf(item, "hs.axuielement")
        if ref and not seen[ref.id] then
          seen[ref.id], queue[#queue + 1] = true, { item, depth + 1 }
        end
      end
    end
  end
  return found
end

---@param Element table
function search.addTo(Element)
  Element.matchesCriteria = matches

  function Element:elementSearch(callback, accepts, options)
    if type(accepts) == "table" and not options then
      accepts, options = nil, accepts
    end
    options = options or {}
    if options.asTree or options.objectOnly == false then
      unmodelled.raise("elementSearch with asTree or without objectOnly")
    elseif options.noCallback then
      return walk(self, accepts, options)
    end
    runLoop.later(0, function()
      local found = walk(self, accepts, options)
      callback(#found == options.count and "countReached" or "completed", found, #found)
    end)
    return unmodelled.trap("the handle of an elementSearch")
  end

  function Element:allDescendantElements(callback, includeParents)
    return self:elementSearch(callback, nil, { includeParents = includeParents })
  end
end

return search
