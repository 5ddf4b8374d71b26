-- `hs.axuielement.observer`. Callbacks come from the run loop, and nothing anchors an observer.

local ax = require("sim.ax")
local console = require("sim.console")
local native = require("sim.native")
local runLoop = require("sim.run_loop")
local skin = require("sim.skin")

local Observer = skin.class("hs.axuielement.observer")
local method = skin.methods(Observer)

---@class sim.Observer
---@field id integer
---@field handles integer How many userdata stand for it.
---@field watched table<string, true>
---@field callback function?

---@type table<sim.Observer, true> The registry holds each callback, and with it whatever the callback captures.
local alive = {}

---@param state sim.Observer
---@return any
local function handle(state)
  state.handles = state.handles + 1
  return skin.new(Observer, state)
end

function Observer:__gc()
  local state = skin.state(self)
  state.handles = state.handles - 1
  if state.handles == 0 then
    alive[state], runLoop.sources[state] = nil, nil
    native.dropObserver(state.id)
  end
end

function Observer.__eq(a, b)
  return skin.stateIf(a, Observer.__name) == skin.stateIf(b, Observer.__name)
end

---@param state sim.Observer
local function deliver(state)
  for _, notification in ipairs(alive[state] and native.takeNotifications(state.id) or {}) do
    runLoop.collect()
    if runLoop.sources[state] and state.callback then
      local element = ax.toLua(notification.element, "element")
      console.protect(Observer.__name, state.callback, handle(state), element, notification.name, {})
    end
  end
end

method("start", "", function(state, observer)
  runLoop.sources[state] = function()
    deliver(state)
  end
  return observer
end)

method("stop", "", function(state, observer)
  runLoop.sources[state] = nil
  return observer
end)

method("isRunning", "", function(state)
  return runLoop.sources[state] ~= nil
end)

method("callback", "function|nil?", function(state, observer, ...)
  if select("#", ...) == 0 then
    return state.callback
  end
  state.callback = ...
  return state.callback and observer
end)

---@param name string
---@param call sim.AxCall
---@param watching true?
local function registration(name, call, watching)
  method(name, "hs.axuielement string", function(state, observer, element, notification)
    local ref = skin.state(element)
    local key = ref.id .. " " .. notification
    if state.watched[key] ~= watching then
      local done, code = ax.call(call, ref, state.id, skin.repair(notification))
      state.watched[key] = done and watching
      if not done then
        error(ax.messages[code], 0)
      end
    end
    return observer
  end)
end

registration("addWatcher", native.addNotification, true)
registration("removeWatcher", native.removeNotification, nil)

local NOTIFICATIONS = [[
  announcementRequested applicationActivated applicationDeactivated applicationHidden applicationShown created
  drawerCreated elementBusyChanged focusedUIElementChanged focusedWindowChanged helpTagCreated layoutChanged
  mainWindowChanged menuClosed menuItemSelected menuOpened moved resized rowCollapsed rowCountChanged rowExpanded
  selectedCellsChanged selectedChildrenChanged selectedChildrenMoved selectedColumnsChanged selectedRowsChanged
  selectedTextChanged sheetCreated titleChanged uIElementDestroyed unitsChanged valueChanged windowCreated
  windowDeminiaturized windowMiniaturized windowMoved windowResized
]]

local notifications = {}
for name in NOTIFICATIONS:gmatch("%S+") do
  notifications[name] = "AX" .. name:gsub("^.", string.upper)
end

return {
  notifications = skin.constants(notifications),
  new = skin.strict("integer", function(pid)
    local id, code = native.createObserver(math.tointeger(pid) --[[@as integer]])
    if not id then
      error(ax.messages[code], 0)
    end
    local state = { id = id, handles = 0, watched = {} }
    alive[state] = true
    return handle(state)
  end),
}
