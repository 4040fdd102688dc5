#include "core/models/network.h"
#include "tests/support/suite.h"

using namespace pupil;
using namespace pupil::test;

namespace {

class NetworkTest : public QObject {
    Q_OBJECT
private Q_SLOTS:
    void sizesAreThePublishedOnes_data() {
        QTest::addColumn<QString>("backbone");
        QTest::addColumn<qint64>("parameters");
        QTest::addColumn<QString>("features");
        QTest::newRow("18") << "resnet18" << qint64{11'689'512} << "512 x 7 x 7";
        QTest::newRow("34") << "resnet34" << qint64{21'797'672} << "512 x 7 x 7";
        QTest::newRow("50") << "resnet50" << qint64{25'557'032} << "2048 x 7 x 7";
    }
    void sizesAreThePublishedOnes() {
        QFETCH(const QString, backbone);
        const QList<StageSummary> stages =
            summarise({.backbone = backbone, .head = Head::Plain, .outputs = 1000}, 224);
        qint64 total = 0;
        for (const StageSummary& stage : stages) {
            total += stage.parameters;
        }
        QTEST(total, "parameters");
        QTEST(stages[stages.size() - 3].output, "features");
    }

    void everyBackboneLearnsAtItsOwnRatesAndFreezes_data() {
        QTest::addColumn<QString>("key");
        for (const Backbone& backbone : backbones()) {
            QTest::newRow(backbone.key) << backbone.key;
        }
    }
    void everyBackboneLearnsAtItsOwnRatesAndFreezes() {
        QFETCH(const QString, key);
        const Backbone& backbone = backboneNamed(key);
        QCOMPARE(&backboneNamed(backbone.timmName), &backbone);
        Network network({.backbone = key, .head = Head::Plain, .outputs = 3});
        const auto groups = network.parameterGroups();
        QCOMPARE(groups.size(), 3);
        qint64 inBody = 0;
        for (const at::Tensor& parameter : groups[0]) {
            inBody += parameter.numel();
        }
        QCOMPARE_GT(inBody, 0);
        for (const at::Tensor& parameter : groups[1]) {
            inBody += parameter.numel();
        }
        QCOMPARE(inBody, backbone.parameters);

        network.randomise(1);
        network.setFrozen(true);
        // At a size that is no multiple of a patch, nor of a stride.
        const at::Tensor logits = network.forward(at::randn({2, 3, 37, 37}), {.training = true});
        logits.square().sum().backward();
        const std::vector<std::string> head = network.outputNames();
        for (const auto& [name, tensor] : network.state()) {
            const bool learns = tensor.requires_grad();
            QVERIFY2(learns == tensor.grad().defined(), name.c_str());
            QVERIFY2(tensor.dim() == 1 || learns == std::ranges::contains(head, name), name.c_str());
        }
    }

    void aTransformerSeesItsLastRowAndColumn() {
        Network network({.backbone = "dinov2-small", .head = Head::Plain});
        network.randomise(1);
        const at::Tensor picture = at::zeros({1, 3, 30, 30});
        const at::Tensor before = network.forward(picture, {});
        picture.select(3, 29).select(2, 29).fill_(9);
        QVERIFY(!network.forward(picture, {}).allclose(before));
    }

    void weightsUnderThePublishersNamesAreTranslated() {
        Network source({.backbone = "dinov2-small", .head = Head::Plain});
        source.randomise(1);
        TensorMap theirs = source.state();
        const at::Tensor joined = theirs.extract("blocks.3.attn.qkv.weight").mapped().detach();
        for (int64_t i = 0; const char* part : {"query", "key", "value"}) {
            theirs[std::string("encoder.layer.3.attention.attention.") + part + ".weight"] =
                joined.narrow(0, 384 * i++, 384);
        }
        theirs["embeddings.position_embeddings"] = theirs.extract("pos_embed").mapped();
        theirs["embeddings.mask_token"] = at::zeros({1, 384});
        Network loaded({.backbone = "dinov2-small"});
        loaded.loadBody(theirs);
        QVERIFY(loaded.state().at("blocks.3.attn.qkv.weight").equal(joined));
        QVERIFY(loaded.state().at("pos_embed").equal(source.state().at("pos_embed")));
        theirs.erase("encoder.layer.3.attention.attention.key.weight");
        VERIFY_CONTAINS(errorOf([&] { loaded.loadBody(theirs); }), "\"blocks.3.attn.qkv.weight\" is missing");
    }

    void theConcatHeadPoolsMaximumFirstAndHasNoLinearBias() {
        const Network network({.outputs = 3});
        const at::Tensor map = at::tensor({1.F, 2.F, 3.F, 6.F}).view({1, 1, 2, 2});
        QVERIFY(
            network.stages().end()[-2].layer->forward(map, {}).equal(at::tensor({6.F, 3.F}).view({1, 2})));
        QCOMPARE(summarise({.outputs = 3}, 32).last().parameters, 2 * 1024 + 1024 * 512 + 2 * 512 + 512 * 3);
        QCOMPARE(network.parameterGroups().size(), 3);
    }

    void weightsOfAnotherModelAreRefused() {
        Network small({});
        Network large({.backbone = "resnet34"});
        VERIFY_CONTAINS(errorOf([&] { small.loadBody(large.state()); }), "not the weights of a ResNet-18");
        VERIFY_CONTAINS(errorOf([&] { large.loadBody(small.state()); }), "not the weights of a ResNet-34");
        Network otherHead({.head = Head::Plain, .outputs = 9});
        otherHead.randomise(1);
        small.loadBody(otherHead.state());
        QVERIFY(
            small.state().at("layer4.1.conv2.weight").equal(otherHead.state().at("layer4.1.conv2.weight")));
        QVERIFY(!errorOf([&] { small.loadAll(otherHead.state()); }).isEmpty());
    }

    void readsSafetensorsAsItsSpecificationLaysItOut() {
        const QByteArray header = R"({"x":{"dtype":"F16","shape":[1,2],"data_offsets":[0,4]}})";
        const QByteArray bytes = QByteArray(1, static_cast<char>(header.size())) + QByteArray(7, '\0') +
                                 header + QByteArray::fromHex("003c00c0");
        QVERIFY(
            parseTensors(bytes).tensors.at("x").to(at::kFloat).equal(at::tensor({1.F, -2.F}).view({1, 2})));
    }

    void safetensorsSurviveARoundTripAndRefuseDamage() {
        const TensorFile file{.tensors = {{"a", at::arange(6.0).view({2, 3}).t()}, {"b", at::arange(2)}},
                              .metadata = {{"k", "猫"}}};
        const QByteArray bytes = serialiseTensors(file);
        QCOMPARE(parseTensors(bytes).metadata, file.metadata);
        QVERIFY(parseTensors(bytes).tensors.at("a").equal(file.tensors.at("a")));
        for (qsizetype length = 0; length < bytes.size(); ++length) {
            QVERIFY(!errorOf([&] { std::ignore = parseTensors(bytes.first(length)); }).isEmpty());
        }
        VERIFY_CONTAINS(
            errorOf([&] { std::ignore = parseTensors(QByteArray(bytes).replace("[3,2]", "[9,9]")); }),
            "damaged");
    }
};

PUPIL_SUITE(NetworkTest);

} // namespace

#include "network_test.moc"
