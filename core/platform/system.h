// All that differs between operating systems. It has a file for POSIX and one for Windows.
#pragma once

#include <QStringList>

#include <functional>
#include <span>

namespace pupil {

[[nodiscard]] qint64 usableMemory();      ///< Bytes of main memory, or a container's limit if that is less.
[[nodiscard]] QString realArchitecture(); ///< Under any emulation.

/// The makers of the GPUs, where the system tells.
[[nodiscard]] QStringList gpuMakers(const QString& pciFolder = "/sys/bus/pci/devices");
[[nodiscard]] QString nvidiaDriver(); ///< Its version, or an empty text.

/// Whether macOS is yet to hear if Pupil may use a camera. It asks the user when one is first opened.
[[nodiscard]] bool awaitsCameraPermission();

[[nodiscard]] QString programFileName(const QString& name);

/// The name of MPI's launcher, then its flags for so many processes on this machine alone.
[[nodiscard]] QStringList localLauncher(int processes);

/// A program and its arguments as one line for the system's shell: sh, or PowerShell.
[[nodiscard]] QString shellLine(const QStringList& command);

/// Calls `work` with UTF-8 as this thread's encoding for C libraries, whatever the process's locale.
void inUtf8Locale(const std::function<void()>& work);

/// Before the window opens. A package's libraries look for fonts and keyboard layouts where they were built.
void findDesktopFiles();

// Memory straight from the system. A page costs nothing until it is first written.
[[nodiscard]] std::span<char> reservePages(size_t bytes); ///< Empty if the system refuses.
void discardPages(std::span<char> pages);                 ///< They stay reserved, but their content is lost.
void releasePages(std::span<char> pages);

} // namespace pupil
