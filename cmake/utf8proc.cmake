# Finds utf8proc as netling::utf8proc. Debian's package of it has no file for find_package.

if(NOT TARGET netling::utf8proc)
  find_path(UTF8PROC_INCLUDE_DIR utf8proc.h REQUIRED)
  find_library(UTF8PROC_LIBRARY utf8proc REQUIRED)
  add_library(netling::utf8proc UNKNOWN IMPORTED GLOBAL)
  set_target_properties(
    netling::utf8proc
    PROPERTIES
      IMPORTED_LOCATION ${UTF8PROC_LIBRARY}
      INTERFACE_INCLUDE_DIRECTORIES ${UTF8PROC_INCLUDE_DIR}
  )
endif()
