# Runs at every build, and rewrites OUTPUT from TEMPLATE when the commit of SOURCE has changed.
set(git git --no-optional-locks -C ${SOURCE})
# An unpacked archive may lie inside somebody else's repository.
execute_process(COMMAND ${git} ls-files CMakeLists.txt OUTPUT_VARIABLE tracked ERROR_QUIET)
execute_process(COMMAND ${git} rev-parse --short=12 HEAD
  OUTPUT_VARIABLE commit OUTPUT_STRIP_TRAILING_WHITESPACE ERROR_QUIET)
execute_process(COMMAND ${git} status --porcelain --untracked-files=no
  OUTPUT_VARIABLE changes ERROR_QUIET)
if(tracked STREQUAL "" OR commit STREQUAL "")
  set(commit unknown)
elseif(NOT changes STREQUAL "")
  string(APPEND commit -dirty)
endif()
configure_file(${TEMPLATE} ${OUTPUT} @ONLY)
