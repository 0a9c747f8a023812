cmake_minimum_required(VERSION 3.25)
project(Notes LANGUAGES CXX)

find_package(Graft 0.1 REQUIRED)
graft_add_module(host host.cpp)
graft_add_module(client CLIENT client.cpp)
