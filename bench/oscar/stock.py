"""Run by `django-admin shell`, which imports the models."""

Country.objects.create(pk="IE", printable_name="Ireland", is_shipping_country=True)
Country.objects.create(pk="NO", printable_name="Norway", is_shipping_country=True)
rugs = ProductClass.objects.create(name="Rugs", track_stock=False)
rug = Product.objects.create(title="Wool rug", product_class=rugs)
rug.stockrecords.create(partner=Partner.objects.create(name="Mill"), partner_sku="rug", price=120)
