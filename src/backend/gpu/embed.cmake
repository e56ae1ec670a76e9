# cmake -DSOURCE=file -DOUTPUT=file -P embed.cmake
# Writes SOURCE, with the files that it includes in quotes put in place, as the bytes of a C array.
get_filename_component(folder ${SOURCE} DIRECTORY)
file(READ ${SOURCE} text)
while(text MATCHES "#include \"([^\"]+)\"")
  file(READ ${folder}/${CMAKE_MATCH_1} included)
  string(REPLACE "${CMAKE_MATCH_0}" "#line 1 \"${CMAKE_MATCH_1}\"\n${included}" text "${text}")
endwhile()
string(HEX "${text}" bytes)
string(REGEX REPLACE "(..)" "0x\\1," bytes ${bytes})
file(WRITE ${OUTPUT} "${bytes}\n")
