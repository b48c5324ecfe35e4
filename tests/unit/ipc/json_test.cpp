#include <gtest/gtest.h>

#include "ipc/wire/frame.h"
#include "tests/unit/support.h"

namespace bsk {
namespace {
using namespace testing_support;

TEST(Json, SurvivesBeingWrittenAndRead) {
  const std::string text = R"({"a":[1,-2.5,true,null,"é\n\u0000"],"b":{}})";
  EXPECT_EQ(to_text(json(text)), text);
}

TEST(Json, RefusesRepeatedKeysHoweverTheyAreSpelled) {
  EXPECT_FALSE(parse_json(R"({"token":1,"token":2})"));
  EXPECT_FALSE(parse_json(R"({"a":{"token":1,"\u0074oken":2}})"));
}

TEST(Json, RefusesWhatIsNotUtf8OrNotWhole) {
  for (const char* text : {"\"\xff\"", "{\"a\":", "", "{} x", "\"\\x\""}) EXPECT_FALSE(parse_json(text)) << text;
}

TEST(Json, ReadsHalfASurrogatePairAsTheReplacementCharacter) {
  EXPECT_EQ(json(R"("a\ud83d b\ude80 \ud83d\ude80 \\ud83d")").text(), "a\uFFFD b\uFFFD \U0001F680 \\ud83d");
}

TEST(Json, ReadsJavaScriptsLargeWholeNumbers) {
  const Json list = json(R"([100000000000000000000,"100000000000000000000",7])");
  EXPECT_EQ(list.items()[0].number(), 1e20);
  EXPECT_EQ(list.items()[1].text(), "100000000000000000000");
  EXPECT_EQ(list.items()[2].integer(), 7);
}

TEST(Json, WritesOnlyValidText) {
  EXPECT_EQ(to_text(Json::Array{"a\xff", 2.0}), "[\"a\uFFFD\",2]");
  EXPECT_EQ(to_text(Json::object({{"absent", Json()}, {"present", 0}})), R"({"present":0})");
}

TEST(Frame, IsAnEventFirstThenARequestThenAResponse) {
  EXPECT_EQ(parse_frame(R"({"event":"e","id":"1","method":"m"})")->kind, Frame::Kind::event);
  EXPECT_EQ(parse_frame(R"({"id":"1","method":"m","result":1})")->kind, Frame::Kind::request);
  EXPECT_EQ(parse_frame(R"({"id":"1","result":null})")->kind, Frame::Kind::response);
  for (const char* text : {R"({"id":1,"method":"m"})", R"({"id":"1"})", R"({"id":"1","result":1,"error":{}})", "[]"})
    EXPECT_EQ(refusal_of(parse_frame(text)), "protocol_error") << text;
}

TEST(Frame, PassesAResultOnAsItWasWritten) {
  const auto frame = parse_frame(R"({"id":"x","origin":"o","result":{"n": 1.50}})", Results::raw);
  EXPECT_EQ(frame->origin, "o");
  EXPECT_EQ(response_text("y", frame->outcome), R"({"id":"y","result":{"n": 1.50}})");
}

TEST(Frame, NeverPassesOnALineEndOrAnotherMember) {
  for (const char* text : {"{\"id\":\"x\",\"result\":[1,\n2]}", R"({"id":"x","result":[1,2],"method2":"m"})",
                           R"({"result":[1,2],"id":"x"})", R"({ "id":"x","result":[1,2]} )"})
    EXPECT_EQ(response_text("y", parse_frame(text, Results::raw)->outcome), R"({"id":"y","result":[1,2]})") << text;
  EXPECT_FALSE(parse_frame(R"({"id":"x","result":1,"result":2})", Results::raw));
}

TEST(Frame, CarriesTheHintInTheDataAndOnlyKnownCodes) {
  const auto frame = parse_frame(response_text("1", Error{Code::not_found, "gone", "look"}.because("why")));
  EXPECT_EQ(refusal_of(frame->outcome), "not_found/why");
  EXPECT_EQ(frame->outcome.error().hint, "look");
  EXPECT_EQ(refusal_of(parse_frame(R"({"id":"1","error":{"code":"novel"}})")->outcome), "protocol_error");
}

}  // namespace
}  // namespace bsk
