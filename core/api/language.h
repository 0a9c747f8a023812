#pragma once

#include "remote/declare.h"

namespace graft::api {

/// The language, such as "zh_CN", in which the host writes for the user from now on. The latest call counts.
using SetLanguage = Method<"language/set", std::string>;

} // namespace graft::api
