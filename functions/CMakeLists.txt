winnow_add_layer(functions)
target_link_libraries(winnow_functions PRIVATE Boost::headers OpenSSL::Crypto PkgConfig::re2)
