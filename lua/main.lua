-- Serves a request: runs its primitives in order, up to the first that fails.

local call = require("call")
local json = require("json")

local PROTOCOL = 1
local REMEMBERED_REPLIES = 256
local REMEMBERED_BYTES = 8 << 20

---@class Primitive
---@field module string Has a function of the primitive's name. Loaded at first use.
---@field repeatable boolean? Running it again changes nothing, so its reply is not remembered.
---@field secret boolean? Its arguments may hold a password.

---@type table<string, Primitive>
local PRIMITIVES = {
  hello = { module = "system", repeatable = true },
  avoid = { module = "call", repeatable = true },
  apps = { module = "apps", repeatable = true },
  quit = { module = "apps" },
  windows = { module = "windows", repeatable = true },
  displays = { module = "windows", repeatable = true },
  activate = { module = "windows" },
  read = { module = "walk", repeatable = true },
  locate = { module = "guard", repeatable = true },
  recheck = { module = "guard", repeatable = true },
  get = { module = "element", repeatable = true },
  set = { module = "element", secret = true },
  perform = { module = "element" },
  focus = { module = "element" },
  expose = { module = "element" },
  pointer = { module = "pointer" },
  release = { module = "pointer" },
  key = { module = "keyboard" },
  text = { module = "keyboard", secret = true },
  input_source = { module = "layout", repeatable = true },
  select_input_source = { module = "layout" },
  clipboard_get = { module = "clipboard", repeatable = true },
  clipboard_save = { module = "clipboard", repeatable = true },
  clipboard_set = { module = "clipboard", secret = true },
  clipboard_restore = { module = "clipboard", secret = true },
  watch_start = { module = "watch" },
  watch_poll = { module = "watch" },
  watch_stop = { module = "watch" },
  changes = { module = "changes", repeatable = true },
}

---@type table<string, string>, string[], integer
local replies, reply_ids, reply_bytes = {}, {}, 0

---@param id string
---@param reply string
local function remember(id, reply)
  while #reply_ids >= REMEMBERED_REPLIES or reply_bytes > REMEMBERED_BYTES do
    local oldest = table.remove(reply_ids, 1)
    reply_bytes = reply_bytes - #replies[oldest]
    replies[oldest] = nil
  end
  replies[id] = reply
  reply_ids[#reply_ids + 1] = id
  reply_bytes = reply_bytes + #reply
end

---@param request Request
---@param op Op
---@return Output
local function run(request, op)
  local primitive = PRIMITIVES[op.op]
  if not primitive or request.protocol ~= PROTOCOL then
    call.fail("unsupported", "the hammerspoon backend does not know this request")
  end
  local serve = require(primitive.module)[op.op]
  call.require_time()
  return serve(op, request) or "done"
end

---@param raised any
---@param primitive Primitive?
---@return Failure
local function explain(raised, primitive)
  local failure = call.failure(raised)
  if not failure then
    -- An error from Hammerspoon can quote the arguments.
    local detail = primitive and primitive.secret and "" or ": " .. tostring(raised):match("[^\n]*"):sub(1, 300)
    -- Another backend may manage what this Hammerspoon does not.
    failure = { kind = call.dispatched and "failed" or "unavailable", message = "a Lua error in Hammerspoon" .. detail }
  end
  failure.dispatched = call.dispatched
  return failure
end

---@param source string
---@return string
local function serve(source)
  ---@type Request
  local request = json.decode(source)
  if replies[request.id] then
    return replies[request.id]
  end
  call.begin(request)
  local results, repeatable, secret = json.array({}), true, false
  for _, op in ipairs(request.ops) do
    repeatable = repeatable and (PRIMITIVES[op.op] or {}).repeatable == true
    secret = secret or (PRIMITIVES[op.op] or {}).secret == true
  end
  for index, op in ipairs(request.ops) do
    call.dispatched = false
    local ok, outcome = pcall(run, request, op)
    results[index] = ok and outcome or { failed = explain(outcome, PRIMITIVES[op.op]) }
    if not ok then
      break
    end
  end
  local reply = json.encode({ id = request.id, results = results })
  if secret then
    -- The reply may quote the text, which must not stay in Hammerspoon.
    local failure = { kind = "failed", message = "this request was served already", dispatched = true }
    remember(request.id, json.encode({ id = request.id, results = { { failed = failure } } }))
  elseif not repeatable then
    remember(request.id, reply)
  end
  return reply
end

local function retire()
  require("observer").stop_all()
end

---@type Resident
return { serve = serve, retire = retire }
