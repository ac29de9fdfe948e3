# Runs at every build, and rewrites OUTPUT from TEMPLATE when the commit has changed.
set(commit "")
if(EXISTS ${SOURCE}/.git)
  set(git git --no-optional-locks -C ${SOURCE})
  execute_process(COMMAND ${git} rev-parse --short=12 HEAD
    OUTPUT_VARIABLE commit OUTPUT_STRIP_TRAILING_WHITESPACE ERROR_QUIET)
  execute_process(COMMAND ${git} status --porcelain --untracked-files=no
    OUTPUT_VARIABLE changes ERROR_QUIET)
endif()
if(commit STREQUAL "")
  set(commit unknown)
elseif(NOT changes STREQUAL "")
  string(APPEND commit -dirty)
endif()
configure_file(${TEMPLATE} ${OUTPUT} @ONLY)
