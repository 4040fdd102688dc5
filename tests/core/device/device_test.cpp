#include "core/device/device.h"
#include "tests/support/suite.h"

using namespace pupil;
using namespace pupil::test;

namespace {

class DeviceTest : public QObject {
    Q_OBJECT
private Q_SLOTS:
    void everyKindIsListed() {
        QStringList names;
        for (const Device& device : listDevices()) {
            names << device.name;
        }
        for (const char* name : {"cpu", "cuda:0", "mps", "xpu"}) {
            QVERIFY2(names.contains(name), name);
        }
        QVERIFY(listDevices().first().isUsable());
    }

    void choosing() {
        QList<Device> devices{{.name = "cpu"}, {.name = "cuda:0", .reason = "No driver."}};
        QCOMPARE(chooseDevice("auto", devices).name, "cpu");
        QCOMPARE(errorOf([&] { std::ignore = chooseDevice("cuda", devices); }),
                 "The device cuda cannot be used. No driver. Choose from auto, cpu.");
        VERIFY_CONTAINS(errorOf([&] { std::ignore = chooseDevice("tpu", devices); }), "no device \"tpu\"");
        devices.append({.name = "mps"});
        QCOMPARE(chooseDevice("auto", devices).name, "mps");
        QCOMPARE(chooseDevice("CPU", devices).name, "cpu");
    }
};

PUPIL_SUITE(DeviceTest);

} // namespace

#include "device_test.moc"
