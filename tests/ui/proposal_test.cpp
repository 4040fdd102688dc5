#include "tests/support/fixtures.h"
#include "tests/support/suite.h"
#include "tests/support/window_driver.h"

using namespace pupil;
using namespace pupil::test;

namespace {

class ProposalTest : public QObject {
    Q_OBJECT
    WindowDriver m_app;

private Q_SLOTS:
    void aDropProposesATaskThatCanBeChanged() {
        const Folder folder;
        folder.putColoured("train/good/", 8, {0, 160, 0});
        folder.putColoured("test/good/", 3, {0, 160, 0}, 1);
        folder.putColoured("test/crack/", 3, {160, 0, 0}, 2);
        for (int i = 0; i < 3; ++i) {
            cv::Mat mask(32, 32, CV_8UC3, cv::Scalar::all(0));
            mask.rowRange(4, 10 + i) = cv::Scalar::all(255);
            folder.put(fill("ground_truth/crack/%1_mask.png", i), mask);
        }
        m_app.openAndWait(folder.path());
        QCOMPARE(m_app.shownText("layoutLine"),
                 "Good parts for training, 3 defects with masks for testing: anomaly detection");
        QCOMPARE(m_app.bench.project.settings().task, "anomaly");
        QVERIFY(m_app.bench.project.isReady());
        QCOMPARE(m_app.bench.data.view().file, "");

        m_app.choose("goal", "Image classification");
        m_app.settle();
        VERIFY_CONTAINS(m_app.shownText("dataObstacle"), "only one class");
        m_app.click("offeredGoal");
        m_app.settle();
        QVERIFY(m_app.bench.project.settings().task == u"anomaly" && m_app.bench.project.isReady());
        m_app.choose("goal", "Image classification");
        m_app.settle();
        m_app.bench.project.close();
        m_app.settle();
        m_app.openAndWait(folder.path());
        QCOMPARE(m_app.bench.project.settings().task, "images");
        m_app.click("setsMasksAside");
        m_app.settle();
        QCOMPARE(m_app.bench.data.dataset().items.size(), 17);
        m_app.bench.project.close();
        m_app.settle();
    }

    void labelFilesAreFoundAndAPastedPatternOverrulesThem() {
        const Folder folder;
        folder.putColoured("images/red_", 4, {200, 0, 0});
        folder.putColoured("images/blue_", 4, {0, 0, 200}, 1);
        QByteArray rows = "file,label\n";
        for (const Item& item : folder.dataset().items) {
            rows += fill("%1,%2\n", item.path, item.id % 2 == 0 ? "even" : "odd").toUtf8();
        }
        folder.put("labels.csv", rows);
        m_app.openAndWait(folder.path());
        QCOMPARE(m_app.shownText("layoutLine"),
                 "8 images in 2 classes, from \"labels.csv\": image classification");
        m_app.click("usesLabelFiles");
        m_app.settle();
        m_app.type("labelPattern", R"(r'/([^/])[^/]*_\d+.png$')");
        m_app.settle();
        QCOMPARE(m_app.bench.data.dataset().classNames(), QStringList({"b", "r"}));
        m_app.bench.project.close();
        m_app.settle();
    }
};

PUPIL_SUITE(ProposalTest);

} // namespace

#include "proposal_test.moc"
