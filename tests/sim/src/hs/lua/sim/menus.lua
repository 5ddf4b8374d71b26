-- The menu methods of `hs.application`.

local ax = require("sim.ax")
local native = require("sim.native")
local runLoop = require("sim.run_loop")
local skin = require("sim.skin")
local unmodelled = require("sim.unmodelled")

local menus = {}

local FIELDS = {
  "AXTitle",
  "AXRole",
  "AXMenuItemMarkChar",
  "AXMenuItemCmdChar",
  "AXMenuItemCmdModifiers",
  "AXEnabled",
  "AXMenuItemCmdGlyph",
}

---@param ref sim.Ref?
---@return sim.Ref[]
local function children(ref)
  local refs = {}
  for index, id in ipairs(ref and ax.read(ref, "AXChildren") or {}) do
    refs[index] = { id = id }
  end
  return refs
end

---@param mask integer Command is meant unless its bit is set.
---@return string[]
local function modifierNames(mask)
  local names = { mask & 8 == 0 and "cmd" or nil }
  for bit, name in ipairs({ "shift", "alt", "ctrl" }) do
    names[#names + 1] = mask & (1 << bit - 1) ~= 0 and name or nil
  end
  return names
end

--- An item as a table of its fields, or a menu as a list of its items.
---@param ref sim.Ref
---@return table?
local function describe(ref)
  local outcomes, item, below = ax.call(native.attributes, ref, FIELDS), {}, {}
  for index, name in ipairs(outcomes and FIELDS or {}) do
    local value = outcomes[index][1]
    item[name] = value == nil and "" or value
  end
  if not outcomes or item.AXTitle == "Apple" then
    return nil
  end
  for _, child in ipairs(children(ref)) do
    below[#below + 1] = describe(child)
  end
  if item.AXRole ~= "AXMenuItem" and item.AXRole ~= "AXMenuBarItem" then
    return below[1] and below
  end
  local mask = math.tointeger(item.AXMenuItemCmdModifiers)
  item.AXMenuItemCmdModifiers, item.AXChildren = mask and modifierNames(mask), below[1] and below
  return item
end

---@param bar sim.Ref?
---@param titles string[]
---@return sim.Ref?
local function findByPath(bar, titles)
  if #titles == 0 then
    unmodelled.raise("an empty menu path")
  end
  local current = bar
  for _, title in ipairs(titles) do
    local items = children(current)
    if items[1] and ax.read(items[1], "AXRole") == "AXMenu" then
      items = children(items[1])
    end
    current = nil
    for _, item in ipairs(items) do
      current = current or ax.read(item, "AXTitle") == title and item or nil
    end
  end
  return current
end

--- The first item without a submenu whose title equals `title`, or matches it as a regular expression.
---@param bar sim.Ref?
---@param title string
---@return sim.Ref?
local function findByTitle(bar, title)
  local queue = children(bar)
  for _, item in ipairs(queue) do
    local actual, below = ax.read(item, "AXTitle"), children(item)
    table.move(below, 1, #below, #queue + 1, queue)
    if #below == 0 and actual and (actual == title or native.matchesRegex(skin.repair(actual), skin.repair(title))) then
      return item
    end
  end
end

---@param app sim.Ref
---@param wanted string|string[]
---@return sim.Ref?
local function find(app, wanted)
  local bar = ax.follow(app, "AXMenuBar")
  if type(wanted) == "string" then
    return findByTitle(bar, wanted)
  end
  return findByPath(bar, wanted)
end

---@param method fun(name: string, signature: string, body: function)
function menus.addTo(method)
  method("findMenuItem", "string|table boolean?", function(state, _, wanted)
    local item = find(state.ref, wanted)
    return item
      and { enabled = ax.read(item, "AXEnabled") == true, ticked = ax.read(item, "AXMenuItemMarkChar") ~= nil }
  end)

  method("selectMenuItem", "string|table boolean?", function(state, _, wanted)
    local item = find(state.ref, wanted)
    return item and (ax.call(native.perform, item, "AXPress"))
  end)

  method("getMenuItems", "function?", function(state, app, callback)
    local function read()
      local bar = ax.follow(state.ref, "AXMenuBar")
      return bar and describe(bar)
    end
    if not callback then
      return read()
    end
    runLoop.later(0, function()
      callback(read())
    end)
    return app
  end)
end

return menus
