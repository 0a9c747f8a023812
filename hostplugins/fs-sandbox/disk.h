#pragma once

#include "host/fs.h"

// Resolved paths, opened without following links. These block, and throw Errors for the model.
namespace graft {

/// Never opens a pipe or a device.
OpenFile openForReading(const Path &path, const PolicyPtr &policy);

/// Nothing if the file does not exist. Throws unless it is a regular, writable file of editable size.
std::optional<std::string> loadForChange(const Path &path, const PolicyPtr &policy);

/// Replaces the file atomically, or writes it in place where that would cost it a hard link or its owner.
void replaceContents(const Path &path, std::string_view bytes);

} // namespace graft
