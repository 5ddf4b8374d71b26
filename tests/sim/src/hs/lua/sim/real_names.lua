-- The names that Hammerspoon 1.1.0 documents, by module (`.`) and by class (`:`).

return {
  extensions = [[
    alert appfinder applescript application audiodevice axuielement base64 battery bonjour brightness caffeinate
    camera canvas chooser console crash deezer dialog distributednotifications doc dockicon drawing eventtap expose
    fnutils fs geometry grid hash hid hints host hotkey http httpserver image inspect ipc itunes javascript json
    keycodes layout location logger math menubar messages midi milight mjomatic mouse network noises notify
    osascript pasteboard pathwatcher plist razer redshift screen serial settings sharing shortcuts socket sound
    spaces speech spoons spotify spotlight sqlite3 streamdeck styledtext tabs tangent task timer uielement urlevent
    usb utf8 vox watchable websocket webview wifi window
  ]],
  ["hs."] = [[
    allowAppleScript autoLaunch automaticallyCheckForUpdates cameraState canCheckForUpdates checkForUpdates
    cleanUTF8forConsole closeConsole closePreferences completionsForInputString configdir consoleOnTop
    coroutineApplicationYield dockIcon docstrings_json_file execute focus help hsdocs loadSpoon menuIcon
    microphoneState openAbout openConsole openConsoleOnDockClick openPreferences preferencesDarkMode printf rawprint
    relaunch showError toggleConsole updateAvailable uploadCrashData]],
  ["hs.application."] = [[
    applicationForPID applicationsForBundleID defaultAppForUTI enableSpotlightForNameSearches find
    frontmostApplication get infoForBundleID infoForBundlePath launchOrFocus launchOrFocusByBundleID
    localizationsForBundleID localizationsForBundlePath menuGlyphs nameForBundleID open pathForBundleID
    preferredLocalizationsForBundleID preferredLocalizationsForBundlePath runningApplications watcher
  ]],
  ["hs.application:"] = [[
    activate allWindows bundleID findMenuItem findWindow focusedWindow getMenuItems getWindow hide isFrontmost
    isHidden isRunning kill kill9 kind mainWindow name path pid selectMenuItem setFrontmost title unhide
    visibleWindows
  ]],
  ["hs.axuielement."] = [[
    actions applicationElement applicationElementForPID attributes axtextmarker orientations parameterizedAttributes
    roles rulerMarkers searchCriteriaFunction sortDirections subroles systemElementAtPosition systemWideElement
    units windowElement
  ]],
  ["hs.axuielement:"] = [[
    actionDescription actionNames allAttributeValues allDescendantElements asHSApplication asHSWindow attributeNames
    attributeValue attributeValueCount buildTree childrenWithRole copy elementAtPosition elementSearch
    isAttributeSettable isValid matchesCriteria parameterizedAttributeNames parameterizedAttributeValue path
    performAction pid setAttributeValue setTimeout
  ]],
  ["hs.axuielement.observer:"] = [[
    addWatcher callback isRunning removeWatcher start stop watching
  ]],
  ["hs.caffeinate."] = [[
    currentAssertions declareUserActivity fastUserSwitch get lockScreen logOut restartSystem sessionProperties set
    shutdownSystem startScreensaver systemSleep toggle watcher
  ]],
  ["hs.eventtap."] = [[
    checkKeyboardModifiers checkMouseButtons doubleClickInterval isSecureInputEnabled keyRepeatDelay
    keyRepeatInterval keyStroke keyStrokes leftClick middleClick new otherClick rightClick scrollWheel
  ]],
  ["hs.eventtap.event."] = [[
    newEvent newEventFromData newGesture newKeyEvent newKeyEventSequence newMouseEvent newScrollEvent
    newSystemKeyEvent properties rawFlagMasks types
  ]],
  ["hs.eventtap.event:"] = [[
    asData copy getButtonState getCharacters getFlags getKeyCode getProperty getRawEventData getTouchDetails
    getTouches getType getUnicodeString location post rawFlags setFlags setKeyCode setProperty setType
    setUnicodeString systemKey timestamp
  ]],
  ["hs.fnutils."] = [[
    concat contains copy cycle each every filter find ieach ifilter imap indexOf map mapCat partial reduce sequence
    some sortByKeyValues sortByKeys split
  ]],
  ["hs.geometry."] = [[
    copy new point rect size
  ]],
  ["hs.geometry:"] = [[
    angle angleTo distance equals fit floor fromUnitRect inside intersect move normalize rotateCCW scale toUnitRect
    type union vector
  ]],
  ["hs.hash."] = [[
    MD5 SHA1 SHA256 SHA512 bMD5 bSHA1 bSHA256 bSHA512 convertBinaryHashToHex convertHexHashToBinary forFile hmacMD5
    hmacSHA1 hmacSHA256 hmacSHA512 new types
  ]],
  ["hs.ipc."] = [[
    cliColors cliGetColors cliInstall cliResetColors cliSaveHistory cliSaveHistorySize cliSetColors cliStatus
    cliUninstall localPort remotePort
  ]],
  ["hs.json."] = [[
    decode encode read write
  ]],
  ["hs.keycodes."] = [[
    currentLayout currentLayoutIcon currentMethod currentSourceID iconForLayoutOrMethod inputSourceChanged layouts
    map methods setLayout setMethod
  ]],
  ["hs.mouse."] = [[
    absolutePosition count currentCursorType getButtons getCurrentScreen getRelativePosition names scrollDirection
    setRelativePosition trackingSpeed
  ]],
  ["hs.pasteboard."] = [[
    allContentTypes callbackWhenChanged changeCount clearContents contentTypes deletePasteboard getContents
    pasteboardTypes readAllData readArchiverDataForUTI readColor readDataForUTI readImage readPListForUTI readSound
    readString readStyledText readURL setContents typesAvailable uniquePasteboard watcher writeAllData
    writeArchiverDataForUTI writeDataForUTI writeObjects writePListForUTI
  ]],
  ["hs.screen."] = [[
    accessibilitySettings allScreens find getForceToGray getInvertedPolarity mainScreen primaryScreen restoreGamma
    screenPositions setForceToGray setInvertedPolarity watcher
  ]],
  ["hs.screen:"] = [[
    absoluteToLocal availableModes currentMode desktopImageURL frame fromUnitRect fullFrame getBrightness getGamma
    getInfo getUUID id localToAbsolute mirrorOf mirrorStop name next position previous rotate setBrightness setGamma
    setMode setOrigin setPrimary shotAsJPG shotAsPNG snapshot toEast toNorth toSouth toUnitRect toWest
  ]],
  ["hs.timer."] = [[
    absoluteTime days delayed doAfter doAt doEvery doUntil doWhile hours localTime minutes new seconds
    secondsSinceEpoch usleep waitUntil waitWhile weeks
  ]],
  ["hs.window."] = [[
    _orderedwinids allWindows desktop filter find focusedWindow frontmostWindow get highlight invisibleWindows layout
    list minimizedWindows orderedWindows setShadows snapshotForID switcher tiling timeout visibleWindows]],
  ["hs.window:"] = [[
    _setFrame application becomeMain centerOnScreen close focus focusTab focusWindowEast focusWindowNorth
    focusWindowSouth focusWindowWest frame id isFullScreen isMaximizable isMinimized isStandard isVisible maximize
    minimize move moveOneScreenEast moveOneScreenNorth moveOneScreenSouth moveOneScreenWest moveToScreen moveToUnit
    otherWindowsAllScreens otherWindowsSameScreen raise role screen sendToBack setFrame setFrameInScreenBounds
    setFrameWithWorkarounds setFullScreen setSize setTopLeft size snapshot subrole tabCount title toggleFullScreen
    toggleZoom topLeft unminimize windowsToEast windowsToNorth windowsToSouth windowsToWest zoomButtonRect
  ]],
}
