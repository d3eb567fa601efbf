"""Model-written pages on everyday topics, and lists for words that have a sense in two of them."""

from fedps_host.history.records import Result
from tests.support.searches import ago, search

# Each line is a query, then the snippet of the page that answers it.
TOPICS = {
    "cars": """
        best family sedan | We test drive this year's sedans for comfort, fuel economy and price.
        change engine oil | How often to service your car, and which motor oil the engine needs.
        winter tyres | Grip and braking distances of tyres for driving on snow and wet roads.
        used bmw dealer | Certified used vehicles with low mileage, warranty and finance offers.
        electric suv range | How far each electric SUV drives on a charge, with prices and specs.
        gearbox slipping | Signs of automatic transmission trouble and what a garage will charge.
        porsche horsepower | Top speed, acceleration and torque of the new sports coupe.
        car lease deals | Monthly payments on new models from Audi, Ford and Toyota dealers.""",
    "wildlife": """
        where do tigers live | Tigers roam forests and grasslands in Asia, hunting deer and boar.
        wolf pack behaviour | How wolves hunt prey, raise pups and defend their territory.
        amazon rainforest animals | Monkeys, sloths, parrots and frogs of the tropical forest.
        endangered species list | Mammals and birds threatened by poaching and habitat loss.
        elephant migration | Herds cross the savanna each dry season in search of water.
        what do crocodiles eat | The reptile ambushes fish, birds and mammals at the river bank.
        eagle nesting | These birds of prey lay two eggs and feed their chicks for months.
        leopard cubs | The spotted predator hides her young in a den in the wild.""",
    "programming": """
        git rebase tutorial | Rewrite commits and merge branches in your source code repository.
        javascript async await | Write asynchronous functions with promises, with code examples.
        sql join syntax | Query several database tables at once: a guide for developers.
        compiler error undefined reference | Why the linker cannot find a library function.
        unit testing framework | Write automated tests for your software and debug failures.
        rest api design | Endpoints, JSON and authentication for web application servers.
        linux shell script | Loops, variables and command line arguments in bash programs.
        sorting algorithms | Implement quicksort on arrays in any programming language.""",
    "food": """
        banana bread recipe | Mix flour, sugar, butter and ripe bananas, then bake for an hour.
        how to cook rice | Rinse the grains, boil with water and steam until tender.
        strawberry jam | Simmer fresh fruit with sugar and lemon juice for a sweet preserve.
        healthy breakfast | Oat porridge, yoghurt and berries are rich in fibre and vitamins.
        vegetable soup | An easy dinner of carrots, potatoes and onions in a tasty broth.
        pear tart | A dessert of sliced pears and cinnamon baked on crisp pastry.
        salad dressing | Whisk olive oil, vinegar and honey for flavour in minutes.
        peach season | When to buy the juiciest peaches and plums, and how to store fruit.""",
    "phones": """
        best android phone | Smartphones compared by camera, screen and battery life.
        samsung galaxy review | The new phone has a faster processor and a brighter display.
        wireless earbuds | Bluetooth headphones with noise cancelling for your mobile device.
        laptop deals | Discounts on notebook computers and tablets from the top tech brands.
        phone battery drain | Settings and software updates that make a charge last longer.
        smartwatch apps | Install apps and sync notifications with your smartphone.
        5g data plans | Mobile carriers compared by network speed and monthly price.
        usb c charger | Fast charging cables and accessories for phones and gadgets.""",
    "music": """
        guitar chords | Learn to play easy songs on acoustic guitar with these lessons.
        jazz piano scales | Practise melody, harmony and improvisation at the keyboard.
        drum kit for beginners | Choosing drums and cymbals, and playing your first rhythm.
        rock concert tickets | Tour dates for bands and singers performing live this year.
        tube amplifier | Warm tone and sound for electric instruments on stage.
        read sheet music | Notes, clefs and key signatures explained for musicians.
        best albums | Critics pick the greatest records, from blues to funk.
        violin strings | How to tune and restring the instrument for an orchestra.""",
    "汽车": """
        家用轿车推荐 | 十五万左右的轿车试驾对比，油耗、空间和价格。
        多久换一次机油 | 汽车保养周期与发动机机油的选择。
        冬季轮胎 | 雪地驾驶的轮胎抓地力和刹车距离测试。
        二手宝马 | 认证二手车报价，经销商提供质保和贷款。
        电动车续航 | 新能源汽车续航里程排行与车型配置。
        变速箱顿挫 | 自动变速箱故障原因和修车费用。
        保时捷跑车 | 新款跑车的马力、加速和最高车速。
        买车优惠 | 奥迪、丰田、大众新车降价信息。""",
    "动物": """
        老虎生活在哪里 | 老虎栖息在亚洲的森林和草原，捕食鹿和野猪。
        狼群的习性 | 狼如何捕猎、哺育幼崽和守卫领地。
        热带雨林的动物 | 雨林里的猴子、树懒、鹦鹉和青蛙。
        濒危物种 | 因盗猎和栖息地减少而濒临灭绝的野生动物。
        大象迁徙 | 象群在旱季穿越草原寻找水源。
        鳄鱼吃什么 | 这种爬行动物在河边伏击鱼类、鸟类和哺乳动物。
        老鹰筑巢 | 猛禽产卵并喂养雏鸟数月。
        大熊猫保护区 | 野生熊猫的种群数量与自然保护。""",
    "手机": """
        安卓手机推荐 | 智能手机的拍照、屏幕和电池续航对比。
        华为新机评测 | 新款手机处理器更快，显示屏更亮。
        无线耳机 | 支持降噪的蓝牙耳机和数码配件。
        笔记本电脑优惠 | 各大科技品牌的电脑和平板降价。
        手机耗电快 | 调整设置并更新系统软件来省电。
        智能手表应用 | 安装应用并与手机同步通知。
        流量套餐 | 移动运营商的网络速度和资费比较。
        快充充电器 | 适用于手机和电子设备的充电线。""",
    "美食": """
        红烧肉的做法 | 五花肉加冰糖和酱油，小火炖一小时。
        怎么煮米饭 | 大米淘洗后加水，蒸煮到松软。
        草莓果酱 | 新鲜水果加白糖和柠檬汁熬制。
        营养早餐 | 燕麦粥、酸奶和鸡蛋富含维生素。
        蔬菜汤 | 胡萝卜、土豆和洋葱做的家常菜谱。
        冰糖雪梨 | 香甜可口的梨子甜品，做法简单。
        杂粮粥 | 红豆、玉米和红枣熬粥，养胃又好吃。
        桃子什么时候上市 | 应季水果的挑选和保存方法。""",
}

# For each word, two senses: the topics that lead to it, and its pages.
SENSES = {
    "jaguar": {
        ("cars", "汽车"): [
            "Jaguar: luxury saloons and sports cars | Explore the range and book a test drive.",
            "Jaguar F-Pace review | Performance, interior and running costs of the British SUV.",
            "Used Jaguar for sale | Approved pre-owned vehicles from retailers near you.",
        ],
        ("wildlife", "动物"): [
            "Jaguar facts | The largest cat of the Americas stalks prey in jungles and wetlands.",
            "Protecting the jaguar | Conservation of the big cat and its shrinking habitat.",
            "Jaguar (Panthera onca) | Diet, range and breeding of the spotted feline.",
        ],
    },
    "python": {
        ("programming",): [
            "Welcome to Python | Download the interpreter and read the language documentation.",
            "Python for beginners | Learn syntax, modules and classes by writing code.",
            "Python packages | Install open source libraries for your application.",
        ],
        ("wildlife", "动物"): [
            "Python | A family of large snakes that kill their prey by constriction.",
            "Burmese python | The invasive reptile preys on mammals in the Everglades.",
            "Ball python facts | Habitat, diet and lifespan of the African snake.",
        ],
    },
    "apple": {
        ("phones", "手机"): [
            "Apple | Shop the latest iPhone, iPad, Mac and Watch.",
            "Apple support | Help with your devices, software updates and repairs.",
            "Apple event | New phones and chips announced by the technology company.",
        ],
        ("food", "美食"): [
            "Apple nutrition | Calories, fibre and health benefits of eating the fruit.",
            "Apple varieties | Sweet and tart kinds for pies, sauce and cider.",
            "Apple crumble | A warm pudding made with butter, flour and brown sugar.",
        ],
    },
    "bass": {
        ("music",): [
            "Bass guitars | Four and five string instruments for every player.",
            "Bass lessons | Grooves, tabs and famous lines to play with a band.",
            "Double bass | The lowest bowed instrument in classical music and jazz.",
        ],
        ("food",): [
            "Pan-fried sea bass | Crispy fish fillets with lemon and herbs.",
            "Baked bass | A whole fish roasted in the oven with garlic and fennel.",
            "Steamed bass with ginger | A light dish served with soy sauce and spring onion.",
        ],
    },
    "苹果": {
        ("手机", "phones"): [
            "苹果官网 | 选购最新的 iPhone、iPad 和 Mac 电脑。",
            "苹果发布会 | 科技公司推出新一代手机和芯片。",
            "苹果售后 | 设备维修、系统升级与技术支持。",
        ],
        ("美食", "food"): [
            "苹果的营养价值 | 每天吃这种水果可以补充膳食纤维。",
            "苹果的品种 | 红富士脆甜多汁，青苹果口感偏酸。",
            "苹果派 | 用黄油、面粉和肉桂烤出的点心。",
        ],
    },
    "小米": {
        ("手机", "phones"): [
            "小米商城 | 智能手机、电视和智能家居产品。",
            "小米新品 | 旗舰机的摄像头、芯片和售价。",
            "小米社区 | 系统更新、刷机教程和应用下载。",
        ],
        ("美食", "food"): [
            "小米粥怎么熬 | 加南瓜慢火煮，浓稠香甜。",
            "小米的功效 | 这种谷物含有蛋白质，适合做主食。",
            "小米糕 | 用米粉和红糖蒸制的传统小吃。",
        ],
    },
    "美洲豹": {
        ("汽车", "cars"): [
            "美洲豹汽车 | 英国豪华轿车品牌的车型与报价。",
            "美洲豹试驾 | 这款越野车的动力、操控和内饰。",
            "美洲豹二手车 | 车况、里程和成交价格。",
        ],
        ("动物", "wildlife"): [
            "美洲豹 | 生活在南美丛林的大型猫科食肉动物。",
            "美洲豹捕食 | 它在水边猎杀凯门鳄和水豚。",
            "保护美洲豹 | 森林砍伐威胁着这一物种的生存。",
        ],
    },
}


def pages(topic):
    lines = [line.strip().split(" | ") for line in TOPICS[topic].strip().splitlines()]
    return [
        Result(f"https://{topic}-{number}.example/article", title, snippet)
        for number, (title, snippet) in enumerate(lines)
    ]


def history_about(topic, *, times=None, ranks=(1, 0, 2, 0, 3, 1, 0, 4)):
    """Eight searches, by default a day apart, each opening its own page at one of `ranks`."""
    listed = pages(topic)
    times = times or [ago(days=8 - number) for number in range(8)]
    searches = []
    for page, time, rank in zip(listed, times, ranks, strict=True):
        others = [
            Result(f"{other.url}/{len(searches)}", other.title, other.snippet)
            for other in listed
            if other != page
        ]
        results = [*others[:rank], page, *others[rank:]]
        searches.append(search(page.title, time=time, results=results, clicks=[rank]))
    return searches


def ambiguous_search(word, topic, *, query=None, **fields):
    """A list that starts with the sense foreign to `topic`, and the indexes of the other sense."""
    senses = sorted(SENSES[word].items(), key=lambda sense: topic in sense[0])
    lines = [line.split(" | ") for _, texts in senses for line in texts]
    results = [Result(f"https://new-{i}.example/about", *line) for i, line in enumerate(lines)]
    return search(query or word, results=results, **fields), {3, 4, 5}


CASES = [(word, topic) for word, senses in SENSES.items() for topics in senses for topic in topics]
