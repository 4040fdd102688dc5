# At install time: the licence texts of the conda packages that own the `shipped` files, and a list of them.

set(licences "${prefix}/${doc_dir}/licences")
set(unowned ${shipped})
list(REMOVE_DUPLICATES unowned)
set(also_named cli11 inja nlohmann_json freetype) # The first three are compiled in.
set(without_text libfreetype6 libsqlite) # The one's text is in `freetype`, and the other is in the public domain.
set(index "Pupil is under the GPL, version 3 or later. It comes with these libraries, whose licences lie in the
folders of their names. Each one's recipe, at https://github.com/conda-forge, says where its source is.

QCustomPlot 2.1.0: GPL-3.0-or-later, as in Pupil's LICENSE; https://www.qcustomplot.com
libcsv 3.0.3: LGPL-2.1-or-later; https://sourceforge.net/projects/libcsv
")
file(INSTALL "${libcsv}/COPYING.LESSER" DESTINATION "${licences}/libcsv" MESSAGE_NEVER)

file(GLOB records "${environment}/conda-meta/*.json")
foreach(record IN LISTS records)
    file(READ "${record}" json)
    string(JSON files GET "${json}" files)
    set(owned)
    foreach(file IN LISTS unowned)
        file(RELATIVE_PATH path "${environment}" "${file}")
        string(FIND "${files}" "\"${path}\"" position)
        if(position GREATER_EQUAL 0)
            list(APPEND owned "${file}")
        endif()
    endforeach()
    string(REGEX REPLACE "^.*/(.*)-[^-]*-[^-]*$" "\\1" name "${record}")
    if(NOT owned AND NOT name IN_LIST also_named)
        continue()
    endif()
    list(REMOVE_ITEM unowned ${owned} "")
    string(JSON version GET "${json}" version)
    string(JSON licence GET "${json}" license)
    string(JSON unpacked GET "${json}" extracted_package_dir)
    if(NOT EXISTS "${unpacked}/info")
        message(FATAL_ERROR "The licence of ${name} went with conda's cache. Delete ${environment} and build again.")
    endif()
    file(GLOB texts "${unpacked}/info/licenses/*" "${unpacked}/share/licenses/*")
    file(INSTALL ${texts} DESTINATION "${licences}/${name}" MESSAGE_NEVER)
    if(NOT texts AND NOT name IN_LIST without_text)
        message(WARNING "${name} (${licence}) comes with no licence text.")
    endif()
    string(APPEND index "${name} ${version}: ${licence}\n")
endforeach()
if(unowned)
    message(FATAL_ERROR "No package owns these, so their licence is not known: ${unowned}")
endif()
file(WRITE "$ENV{DESTDIR}${licences}/README.txt" "${index}")
