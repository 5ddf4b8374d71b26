-- AX observers that live on between requests, in sets of bounded size.

local apps = require("apps")
local ax = require("ax")
local call = require("call")

---@class Subscription
---@field observer hs.axuielement.observer Goes silent if it is collected.
---@field used number When a request last asked for it.
---@field state any

---@class Observers
---@field most integer
---@field subscriptions table<string|integer, Subscription>
local Observers = {}
Observers.__index = Observers

---Collecting an observer takes its registrations back, which a frozen app must not hold up.
local FAREWELL_SECONDS = 0.05

---@type Observers[]
local sets = {}

---@param most integer Beyond this many, the one that was asked for longest ago is stopped.
---@return Observers
function Observers.new(most)
  sets[#sets + 1] = setmetatable({ most = most, subscriptions = {} }, Observers)
  return sets[#sets]
end

function Observers.stop_all()
  for _, set in ipairs(sets) do
    for key in pairs(set.subscriptions) do
      set:stop(key)
    end
  end
end

---@param key string|integer
function Observers:stop(key)
  local subscription = self.subscriptions[key]
  self.subscriptions[key] = nil
  if subscription then
    subscription.observer:stop():callback(nil)
  end
end

---@param key string|integer
---@return any state
function Observers:get(key)
  local subscription = self.subscriptions[key]
  if subscription then
    subscription.used = call.clock()
    return subscription.state
  end
end

function Observers:make_room()
  local count, oldest = 0, nil
  for key, subscription in pairs(self.subscriptions) do
    count = count + 1
    if not oldest or subscription.used < self.subscriptions[oldest].used then
      oldest = key
    end
  end
  if oldest and count >= self.most then
    self:stop(oldest)
  end
end

---@param raised any
---@return string problem The error string, without the position that Lua may have put before it.
local function problem_in(raised)
  return (tostring(raised):gsub("^.*: ", ""))
end

---Registers the notifications that the app supports; it must support one.
---@param observer hs.axuielement.observer
---@param element Element
---@param names string[]
local function register(observer, element, names)
  local registered, problem = false, "Notification is not supported by target"
  for _, name in ipairs(names) do
    local ok, raised = pcall(observer.addWatcher, observer, ax.bounded(element), name)
    registered = registered or ok
    if not ok then
      problem = problem_in(raised)
      ax.require_answer(problem)
    end
  end
  if not registered then
    ax.fail(problem)
  end
end

---Observes a whole app, replacing what had this key.
---@param key string|integer
---@param app hs.application
---@param names string[]
---@param state any
---@param notify fun(element: Element, name: string, idle_seconds: number)
function Observers:start(key, app, names, state, notify)
  local element = apps.element(app)
  local made, observer = pcall(ax.library().observer.new, app:pid())
  if not made then
    ax.fail(problem_in(observer))
  end
  local failure = call.attempt(register, observer, element, names)
  element:setTimeout(FAREWELL_SECONDS)
  if failure then
    error(failure)
  end
  self:stop(key)
  self:make_room()
  local subscription = { observer = observer, used = call.clock(), state = state }
  self.subscriptions[key] = subscription
  observer:callback(function(_, source, name)
    -- Hammerspoon would log an error as a format string.
    pcall(notify, source, name, call.clock() - subscription.used)
  end)
  observer:start()
end

return Observers
