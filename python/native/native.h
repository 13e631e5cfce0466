/* Everything that Python can reach. */
#ifndef PYTHON_NATIVE_H
#define PYTHON_NATIVE_H

#include "frame/numeral.h"
#include "watch.h"

#include <jampa/capacity.h>
#include <jampa/margin.h>
#include <jampa/simulate.h>
#include <jampa/spins.h>
#include <jampa/structure.h>

#endif
