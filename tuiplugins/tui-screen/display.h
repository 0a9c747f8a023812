#pragma once

#include "cells.h"
#include "kernel/files.h"
#include "tuikit/palette.h"

struct screen;

namespace graft::tui {

/// Holds the terminal, and gives it back as it was when this goes or the process dies of a fault. Meanwhile
/// what the process writes to stderr goes to a file. There can be one at a time.
class Display
{
public:
    /// Throws if the terminal cannot show a full screen.
    Display(const Path &logFile, bool takesMouse);
    ~Display();
    Q_DISABLE_COPY_MOVE(Display)

    /// It becomes readable when takeSignals should be called.
    int signalDescriptor() const;
    /// Follows a change of size, and a request to stop.
    void takeSignals();
    /// Returns when the shell lets the process go on.
    void suspend();
    /// For a screen that something else has written on.
    void invalidate();

    int width() const;
    int height() const;
    void show(const Lines &rows, const Palette &palette);
    void setTitle(const std::string &title);

private:
    void enter();
    int pairOf(Ink ink, const Palette &palette) const;

    screen *m_screen = nullptr;
    Descriptor m_errors;
    std::string m_modes;
    std::string m_title;
    bool m_hasColors = false;
};

} // namespace graft::tui
