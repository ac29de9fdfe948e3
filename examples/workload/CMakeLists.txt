cmake_minimum_required(VERSION 3.22)
project(triad LANGUAGES CXX)

find_package(tilework REQUIRED COMPONENTS bench)
tilework_add_worker(triad-worker triad.cpp)
