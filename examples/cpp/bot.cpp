// A bot that plays random moves. See ../README.md.
//
// cmake -B build -DCMAKE_BUILD_TYPE=Release && cmake --build build && build/bot [TOURNAMENT]
#include <algorithm>
#include <boost/algorithm/string/predicate.hpp>
#include <boost/asio/connect.hpp>
#include <boost/asio/ip/tcp.hpp>
#include <boost/asio/read.hpp>
#include <boost/asio/write.hpp>
#include <boost/endian/arithmetic.hpp>
#include <cstdlib>
#include <iostream>
#include <map>
#include <msgpack.hpp>
#include <optional>
#include <set>
#include <thread>

namespace asio = boost::asio;
using asio::ip::tcp;
using std::string;
using namespace std::chrono_literals;
using Message = std::map<string, msgpack::object>;

const std::set<string> worth_a_retry{"shutting_down", "limit_exceeded", "internal_error"};

// A move is board * 9 + cell. Answer within time_left[side] ms.
int choose_move(const Message& turn) {
    auto legal = turn.at("legal").as<std::vector<int>>();
    return legal[std::rand() % legal.size()];
}

std::optional<string> environment(const char* name) {
    if (const char* value = std::getenv(name)) return value;
    return std::nullopt;
}

struct Bot {
    string tournament;
    std::optional<string> token = environment("STTT_TOKEN");
    string game;  // the game under way
    std::chrono::milliseconds pause = 100ms;
    asio::io_context io;
    tcp::socket socket{io};

    // Sends a map, given as key, value, key, value...
    template <typename... Items>
    void send(const Items&... items) {
        msgpack::sbuffer body;
        msgpack::packer packer(body);
        packer.pack_map(sizeof...(items) / 2);
        (packer.pack(items), ...);
        boost::endian::big_uint32_t length = body.size();
        string frame(reinterpret_cast<char*>(&length), 4);
        asio::write(socket, asio::buffer(frame.append(body.data(), body.size())));
    }

    void handle(const Message& m) {
        auto text = [&](const char* key) { return m.at(key).as<string>(); };
        string type = text("type");
        if (type == "welcome") {
            token = text("token");
            pause = 100ms;
            if (!tournament.empty()) send("type", "join", "tournament", tournament, "id", 1);
            else if (game.empty()) send("type", "seek");
        } else if (type == "game_state") {
            game = text("game");
        } else if (type == "your_turn") {
            send("type", "move", "game", m.at("game"), "ply", m.at("ply"), "move", choose_move(m));
        } else if (type == "game_over") {
            std::cout << "game " << text("game") << ": " << text("result") << " (" << text("reason") << ")" << std::endl;
            if (text("game") == game && tournament.empty()) {
                game.clear();
                send("type", "seek");
            }
        } else if (type == "tournament_over" && boost::iequals(text("tournament"), tournament)) {
            std::cout << "rank " << m.at("rank") << std::endl;
            std::exit(0);
        } else if (type == "error") {
            std::cerr << text("code") << ": " << text("message") << std::endl;
            // Only `join` has an id, so an error with `re` is its refusal.
            if ((m.at("fatal").as<bool>() || m.count("re")) && !worth_a_retry.count(text("code"))) std::exit(1);
        }
    }

    // Throws when the connection is lost.
    void play(const string& host, const string& port) {
        asio::connect(socket, tcp::resolver(io).resolve(host, port));
        socket.set_option(tcp::no_delay(true));
        send("type", "hello", "versions", std::vector{1}, "name", environment("STTT_NAME"), "token", token);
        while (true) {
            boost::endian::big_uint32_t length;
            asio::read(socket, asio::buffer(&length, 4));
            string body(length, '\0');
            asio::read(socket, asio::buffer(body));
            handle(msgpack::unpack(body.data(), body.size())->as<Message>());
        }
    }
};

int main(int argc, char** argv) {
    string address = environment("STTT_SERVER").value_or("127.0.0.1:3381");
    auto colon = address.rfind(':');
    Bot bot{argc > 1 ? argv[1] : ""};
    while (true) {
        try {
            bot.play(address.substr(0, colon), address.substr(colon + 1));
        } catch (const boost::system::system_error& error) {
            std::cerr << error.what() << "; connecting again" << std::endl;
        }
        std::this_thread::sleep_for(bot.pause);
        bot.pause = std::min(2 * bot.pause, 5000ms);
    }
}
