#include "core/runs/train.h"
#include "core/task/table_task.h"
#include "core/tasks/recommend/recommendations.h"
#include "tests/support/fixtures.h"
#include "tests/support/processes.h"
#include "tests/support/suite.h"

using namespace pupil;
using namespace pupil::test;

namespace {

class RecommendTest : public QObject {
    Q_OBJECT
    Folder m_files;
    Folder m_runs;
    Job m_job;
    QString m_tastes = m_files.put("tastes.csv", tasteTable());
    int m_runCount = 0;

    TrainingResult train(const QString& file, const TableChoices& choices, const QJsonObject& settings = {}) {
        const TablePointer table = makeTableData(readSheet(file, m_job), choices, m_job);
        return trainModel(tableData(table), withJson(Settings{.task = table->choices.task}, settings),
                          m_runs.filePath(toText(++m_runCount)), m_job, [](const Event&) {});
    }

private Q_SLOTS:
    void tastesAreLearnt() {
        for (const auto& filter : filterChoices) {
            const TrainingResult result =
                train(m_tastes, {.titles = m_files.put("names.csv", "item,name\ni2,Second\ni4,Fourth\n")},
                      {{"filter", filter.key}});
            QCOMPARE_LT(result.outcome.metrics.score, 0.4);
            const auto model = openModelAs<RatingsModel>(result.modelPath, "ratings");
            QStringList unrated;
            std::ranges::transform(recommendTo(model, "u1", m_job).items, std::back_inserter(unrated),
                                   &RankedItem::item);
            QCOMPARE(unrated.size(), 4);
            QCOMPARE(QSet(unrated.begin(), unrated.begin() + 2), QSet<QString>({"i7", "i15"}));
            for (const RankedItem& like : itemsLike(model, "second", m_job).items.first(9)) {
                QCOMPARE(like.item.sliced(1).toInt() % 2, 0);
            }
            QCOMPARE(itemBiases(model).items.first().item, "i0");
            const ItemList forStranger = recommendTo(model, "nobody", m_job);
            QVERIFY(!forStranger.isKnown && forStranger.items.first().item == "i0");
            const RowAnswer strangers = model.answer({"nobody", "nothing"}, m_job);
            QCOMPARE(strangers.unknown, QStringList({"user", "item"}));
            QCOMPARE_LT(std::abs(strangers.value.value_or(0) - 3), 0.3);
        }
    }

    void ratingsNeedThreeColumnsAndTheirOwnItemsNames() {
        VERIFY_REFUSED(train(m_tastes, {.task = "ratings", .item = "user"}), Invalid, "tastes.csv", "--item");
        VERIFY_REFUSED(train(m_tastes, {.titles = m_files.put("others.csv", "item,name\nx,Other\n")}),
                       Mismatch, "others.csv");
    }

    void itTrainsAndRecommendsFromTheCommandLine() {
        const QJsonValue ratings =
            run({"train", m_tastes, "--task", "ratings", "--out", m_runs.filePath("cli")}).json;
        QCOMPARE_LT(ratings["metrics"]["rmse"].toDouble(9), 0.4);
        QCOMPARE_GT(
            run({"predict", ratings["model"].toString(), m_files.put("pairs.csv", "user,item\nu1,i7\n")})
                .json["predictions"][0]["value"]
                .toDouble(),
            3.5);
        QCOMPARE(run({"recommend", ratings["model"].toString(), "--biases"}).json["items"][0]["item"], "i0");
    }
};

PUPIL_SUITE(RecommendTest);

} // namespace

#include "recommend_test.moc"
