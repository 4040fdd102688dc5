#pragma once

#include <QList>
#include <QString>

namespace pupil {

struct Device {
    QString name;             ///< As flags and LibTorch spell it: "cpu", "cuda:0", "mps", "xpu".
    QString title;            ///< For people.
    QString reason;           ///< Why it cannot be used; empty if it can.
    bool hasBfloat16 = false; ///< In hardware.

    [[nodiscard]] bool isUsable() const { return reason.isEmpty(); }
};

/// The CPU, each CUDA card, Apple MPS and Intel XPU, absent ones included. Starting a driver can take
/// seconds.
[[nodiscard]] QList<Device> listDevices();

/// The device of that name. "auto" is the first usable accelerator, else the CPU.
/// Throws an Error that gives the reason if the device is absent.
[[nodiscard]] Device chooseDevice(const QString& name, const QList<Device>& devices);

/// The machine's main memory, in bytes.
[[nodiscard]] qint64 physicalMemory();

} // namespace pupil
