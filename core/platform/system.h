// All that differs between operating systems, with pages.h. Each has a file for POSIX and one for Windows.
#pragma once

#include <QStringList>

namespace pupil {

[[nodiscard]] qint64 usableMemory();      ///< Bytes of main memory, or a container's limit if that is less.
[[nodiscard]] QString realArchitecture(); ///< Under any emulation.

/// The makers of the graphics cards, where the system tells.
[[nodiscard]] QStringList cardMakers(const QString& pciFolder = "/sys/bus/pci/devices");
[[nodiscard]] QString nvidiaDriver(); ///< Its version, or an empty text.

[[nodiscard]] QString programFileName(const QString& name);

/// The name of MPI's launcher, then its flags for so many processes on this machine alone.
[[nodiscard]] QStringList localLauncher(int processes);

/// A program and its arguments as one line for the system's shell: sh, or PowerShell.
[[nodiscard]] QString shellLine(const QStringList& command);

/// Before the window opens. A package's libraries look for fonts and keyboard layouts where they were built.
void findDesktopFiles();

} // namespace pupil
